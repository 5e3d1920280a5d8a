import { Refusal } from "../common/refusal.js";
import { cleanLabel, counted } from "../common/text.js";
import type { Edge, Entity, Queryable } from "../db/database.js";
import { requireCurrent } from "../graph/concepts.js";
import { findEdges } from "../graph/edges.js";
import { entitiesById } from "../graph/entities/entities.js";
import { writeGraph, type Writer, type Written } from "../graph/write.js";
import { amended, checkAmendments } from "./amendments.js";
import { queuePlacementOfNewConcepts } from "./bulk-requests.js";
import { requestFollowUp } from "./mapping/follow-ups.js";
import { approvalsAbout, type Approved, type Item, readItems, recordDecisions } from "./decisions.js";
import { subjectsOf } from "./identity.js";
import { checkAdopted } from "./kinds/adoption.js";
import type { Amendments } from "./kinds/handler.js";
import { handlerOf, throughHandlers } from "./kinds/registry.js";
import { correctConfidences } from "./measuring/corrections.js";
import { followDecisions } from "./nesting/follow-decisions.js";
import { screenDecided, withAdoptionsOf } from "./pending-only.js";
import { competes, screenRivals, supersedeRivals } from "./rivals.js";
import type { Caller } from "./services.js";

export interface ApprovalInput extends Omit<Amendments, "label"> {
  ids: string[];
  label?: string | null;
  pendingOnly?: boolean;
}

export interface Approval {
  edges: Edge[];
  entities: Entity[];
  refusals: Refusal[];
}

/** Commits those of the suggestions that still fit the graph. Approving one again returns its result, and writes nothing. */
export async function approveSuggestions(caller: Caller, input: ApprovalInput): Promise<Written<Approval>> {
  const { items, refusals } = readItems(caller.suggestionIds, input.ids);
  if (items.length === 0) return { change: null, edges: [], entities: [], refusals };
  const amendments = { ...input, label: input.label == null ? undefined : cleanLabel(input.label) };
  checkAmendments(items, amendments);
  return writeGraph(caller, items[0].graphId, "APPROVE", async (writer) => {
    const { open, conflicts } = input.pendingOnly
      ? await screenDecided(writer, items, amendments)
      : { open: items, conflicts: [] };
    if (open.length === 0) return { edges: [], entities: [], refusals: [...refusals, ...conflicts] };
    // The children of a suggestion that was set aside stay where they are.
    const approval = await approveItems(
      caller,
      writer,
      open,
      conflicts.length > 0 ? withAdoptionsOf(open, amendments) : amendments,
    );
    return { ...approval, refusals: [...refusals, ...conflicts, ...approval.refusals] };
  });
}

export async function approveItems(
  caller: Caller,
  writer: Writer,
  given: readonly Item[],
  amendments: Amendments = {},
): Promise<Approval> {
  const { tx, graph } = writer;
  if (amendments.parentId) await requireCurrent(writer, amendments.parentId, ["parentId"]);
  if (amendments.sameAsId) await requireCurrent(writer, amendments.sameAsId, ["sameAsId"]);
  const items = amended(given, amendments);
  checkAdopted(items, amendments);
  const earlier = await approvalsAbout(tx, graph.id, items);
  const { accepted, conflicts } = await screenRivals(tx, items, earlier);
  const { retries, fresh } = await separateRetries(tx, accepted, earlier, amendments);
  if (amendments.label && subjectsOf(fresh.filter(competes)).length > 1)
    throw new Refusal("INVALID", "Another label can be given to one new term at a time.", ["label"]);

  const results = await throughHandlers(fresh, (handler, itemsOfKind, kind) => {
    const earlierOfKind = earlier.filter(({ proposal }) => proposal.kind === kind);
    return handler.commit(writer, itemsOfKind, amendments, earlierOfKind);
  });
  const approved = results.flatMap((result) => (result instanceof Refusal ? [] : result));
  await recordDecisions(writer, "APPROVED", approved);
  await supersedeRivals(writer, approved, earlier);
  await followDecisions(writer, approved);
  await correctConfidences(writer);
  await requestFollowUp(caller, writer);
  if (approved.length > 0) await queuePlacementOfNewConcepts(caller, writer, approved);
  writer.summarise(`Approved ${counted(approved.length, "suggestion")}`);

  return {
    ...(await resultsOf(tx, [...retries, ...approved])),
    refusals: [...conflicts, ...results.filter((result) => result instanceof Refusal)],
  };
}

/** A retry repeats an approval that still stands. One whose result has been removed can be approved anew. */
async function separateRetries(
  db: Queryable,
  items: readonly Item[],
  earlier: readonly Approved[],
  amendments: Amendments,
): Promise<{ retries: Approved[]; fresh: Item[] }> {
  const earlierByFingerprint = new Map(earlier.map((approval) => [approval.fingerprint, approval]));
  const repeated = items.flatMap(({ fingerprint }) => earlierByFingerprint.get(fingerprint) ?? []);
  const retries = await throughHandlers(repeated, (handler, approvals) => handler.standing(db, approvals, amendments));
  const retried = new Set(retries.map(({ fingerprint }) => fingerprint));
  return { retries, fresh: items.filter(({ fingerprint }) => !retried.has(fingerprint)) };
}

async function resultsOf(db: Queryable, approvals: readonly Approved[]): Promise<Omit<Approval, "refusals">> {
  const links = approvals.flatMap((approval) => handlerOf(approval.proposal).edgeOf?.(approval) ?? []);
  const entityIds = approvals.flatMap(({ outcome }) => outcome.entityId ?? []);
  return { edges: await findEdges(db, links), entities: [...(await entitiesById(db, entityIds)).values()] };
}
