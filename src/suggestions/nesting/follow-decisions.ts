// What a decision on a term means for the terms that are nested under it.
import { chunks, groupBy } from "../../common/collections.js";
import { jsonRows, ROWS_PER_STATEMENT } from "../../db/database.js";
import { fatesOf } from "../../graph/concepts.js";
import { Ancestry, deleteEdges, insertEdges, type Link, type NewEdge } from "../../graph/edges.js";
import type { Writer } from "../../graph/write.js";
import { type Item, type StoredSuggestion, storedAbout } from "../decisions.js";
import { subjectsOf } from "../identity.js";
import { identityOf } from "../proposal.js";
import { settles } from "../rivals.js";
import {
  conceptsOfTerms,
  homesOf,
  type NestedRow,
  subjectsAbove,
  suggestionsBelow,
  type TermConcepts,
} from "./terms-above.js";

/** Call it once the decisions are recorded. */
export async function followDecisions(writer: Writer, decided: readonly Item[]): Promise<void> {
  const { tx, graph } = writer;
  const terms = decided.filter(settles);
  if (terms.length === 0) return;
  const below = await suggestionsBelow(tx, graph.id, subjectsOf(terms));
  if (below.length === 0) return;
  const concepts = await conceptsOfTerms(tx, graph.id, subjectsAbove(below.map(({ proposal }) => proposal)));
  const byStatus = groupBy(below, ({ status }) => status);
  const newHomes = new Set(subjectsOf(terms).map((subject) => concepts.get(subject)));
  await moveDown(writer, byStatus.get("APPROVED") ?? [], concepts, newHomes);

  const unplaced = terms.filter(({ subject }) => !concepts.has(subject));
  const answers = groupBy((await storedAbout(tx, graph.id, unplaced)).values(), ({ subject }) => subject);
  const mayYetBeConcept = (ofTerm: StoredSuggestion[]): boolean =>
    ofTerm.some(({ status, kind }) => status === "PENDING" && kind !== "DISMISSAL");
  const dropped = [...answers].filter(([, ofTerm]) => !mayYetBeConcept(ofTerm));
  await moveUp(writer, byStatus.get("PENDING") ?? [], new Map(dropped));
}

/**
 * A term that was approved before its parent has stood further up. It now moves under the parent, unless somebody has
 * moved it in the meantime.
 */
async function moveDown(
  writer: Writer,
  approved: readonly NestedRow[],
  concepts: TermConcepts,
  newHomes: ReadonlySet<number | undefined>,
): Promise<void> {
  const waiting = approved.flatMap(({ proposal, outcome, modelId }) => {
    const [home, ...further] = homesOf(proposal, concepts);
    const childId = outcome?.conceptId;
    return childId && newHomes.has(home) ? { childId, home, further, modelId, mayBeAtTop: !proposal.parentId } : [];
  });
  const ids = waiting.flatMap(({ childId, home }) => [childId, home]);
  const ancestry = await Ancestry.above(writer.tx, ids);
  const fateOf = await fatesOf(writer.tx, ids);
  const removed: Link[] = [];
  const added: NewEdge[] = [];
  for (const { childId, home, further, modelId, mayBeAtTop } of waiting) {
    const parentIds = ancestry.parentsOf(childId);
    const standIn = further.find((id) => id !== home && parentIds.includes(id));
    const isWhereItWasPut = standIn !== undefined || (mayBeAtTop && parentIds.length === 0);
    const link = { parentId: home, childId };
    if (!isWhereItWasPut || fateOf(childId) || ancestry.closesCycle(link)) continue;
    if (standIn) removed.push({ parentId: standIn, childId });
    added.push({ ...link, origin: "SUGGESTED", modelId });
    ancestry.add(link);
  }
  await deleteEdges(writer, removed);
  await insertEdges(writer, added);
}

/** What waits under a term that will be no concept goes under that term's own parent. `dropped` has each such term's answers. */
async function moveUp(
  { tx, graph }: Writer,
  pending: readonly NestedRow[],
  dropped: ReadonlyMap<string, StoredSuggestion[]>,
): Promise<void> {
  const orphans = pending.filter(({ proposal }) => proposal.above.some(({ subject }) => dropped.has(subject)));
  if (orphans.length === 0) return;
  const stored = await storedAbout(tx, graph.id, orphans);
  for (const { fingerprint } of orphans) stored.delete(fingerprint);
  const replacedIds = orphans.map(({ id }) => id);
  const lifted = new Map<string, StoredSuggestion>();
  for (const row of orphans.map((orphan) => withoutDropped(orphan, dropped))) {
    // If the term has this answer already, there are now two ways for it to be right.
    const twin = lifted.get(row.fingerprint) ?? stored.get(row.fingerprint);
    if (twin && twin.status !== "PENDING") continue;
    if (twin) replacedIds.push(twin.id);
    lifted.set(row.fingerprint, {
      ...(twin ?? row),
      confidence: Math.min(1, row.confidence + (twin?.confidence ?? 0)),
    });
  }

  await tx.$executeRaw`DELETE FROM suggestions WHERE id IN (SELECT unnest(${replacedIds}::int[]))`;
  const columns =
    'fingerprint text, subject text, folded text, proposal jsonb, "modelId" int, "jobId" int, confidence float8, priority float8';
  for (const batch of chunks([...lifted.values()], ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      INSERT INTO suggestions (fingerprint, subject, folded, proposal, model_id, job_id, confidence, priority, graph_id, kind, status)
      SELECT *, ${graph.id}, 'PARENT', 'PENDING' FROM ${jsonRows(batch, columns)}`;
  }
}

/**
 * The suggestion without the dropped terms above it. For each parent that it skips, its confidence is multiplied by that
 * of the parent's own best placement.
 */
function withoutDropped(row: NestedRow, dropped: ReadonlyMap<string, StoredSuggestion[]>): StoredSuggestion {
  let { confidence } = row;
  for (const { subject } of row.proposal.above) {
    const answers = dropped.get(subject);
    if (!answers) break;
    confidence *= Math.max(0, ...answers.map((answer) => (answer.kind === "PARENT" ? answer.confidence : 0)));
  }
  const above = row.proposal.above.filter(({ subject }) => !dropped.has(subject));
  const proposal = { ...row.proposal, above: above.length > 0 ? above : undefined };
  return { ...row, ...identityOf(proposal), proposal, confidence };
}
