import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { ROW_BY_ROW, sql } from "../../db/database.js";
import { fatesOf, requireCurrent } from "../../graph/concepts.js";
import { filedAmong, insertMemberships } from "../../graph/entities/memberships.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import { type AboutEntity, findProposedEntities, storeNewEntities, unstoredText } from "./about-entity.js";
import type { Amendments, KindHandler } from "./handler.js";
import { stillMembers } from "./membership.js";
import { conceptInUse, ENTITY_EXISTS, proposedId } from "./references.js";

/** Make an item an instance of a concept. */
export type FilingProposal = AboutEntity & {
  kind: "FILING";
  conceptId: number;
  /** It was proposed because the entity had no concept. */
  wasUnfiled?: boolean;
  chosenByReviewer?: boolean;
};

type Filing = Item<FilingProposal>;

/** As `approveFilings` finds it: the item had no concept, and has got one otherwise than by an approval. */
const IS_FILED_ELSEWHERE = sql`(
  item.proposal @> '{"wasUnfiled": true}'
  AND EXISTS (SELECT FROM memberships WHERE entity_id = ${proposedId("entityId")} ${ROW_BY_ROW})
  AND NOT EXISTS (
    SELECT FROM suggestions WHERE (graph_id, subject) = (item.graph_id, item.subject) AND status = 'APPROVED' ${ROW_BY_ROW}
  )
)`;

export const filingHandler: KindHandler<FilingProposal> = {
  identity({ entityId, name, descriptionHash, conceptId }) {
    const subject = digest("FILING", entityId ?? [name, descriptionHash]);
    return { subject, fingerprint: digest(subject, conceptId), folded: foldName(name) };
  },
  // The first approval stores the entity, which gives its suggestions another subject.
  formerly: (proposal) => (proposal.entityId ? { ...proposal, entityId: undefined } : undefined),
  rivalry: { allowsSeveral: true, settles: () => true, settling: stillMembers, approvedAs: "filed under a concept" },
  idFields: { conceptId: "concepts", entityId: "entities" },
  concernedConcept: sql`item.proposal ->> 'conceptId'`,
  stillApplies: sql`${conceptInUse("conceptId")} AND ${ENTITY_EXISTS} AND NOT ${IS_FILED_ELSEWHERE}`,
  words: ({ name }, conceptLabel) => ({ subject: name, suggestion: conceptLabel }),
  amended: (proposal, { conceptId }) =>
    conceptId && conceptId !== proposal.conceptId ? { ...proposal, conceptId, chosenByReviewer: true } : undefined,
  takes: () => ["conceptId", "description"],
  commit: approveFilings,
  standing: stillMembers,
  rejectedText: unstoredText,
};

/** Links each entity to its concept, and stores an entity that is new. */
async function approveFilings(
  writer: Writer,
  items: readonly Filing[],
  amendments: Amendments,
  earlier: readonly Approved<FilingProposal>[],
): Promise<(Approved<FilingProposal> | Refusal)[]> {
  const { tx } = writer;
  const chosenId = amendments.conceptId;
  if (chosenId) await requireCurrent(writer, chosenId, ["conceptId"]);
  const entityOf = await findProposedEntities(writer, items, amendments);
  const fateOf = await fatesOf(
    tx,
    items.map(({ proposal }) => proposal.conceptId),
  );
  const filedElsewhere = await filedAmong(
    tx,
    items.flatMap(({ proposal }) => (proposal.wasUnfiled && proposal.entityId ? proposal.entityId : [])),
  );
  // A reviewer who has approved one of an item's concepts may go on to approve another.
  for (const { outcome } of earlier) filedElsewhere.delete(outcome.entityId ?? 0);

  const checked = items.map((item) => {
    const { name, conceptId, entityId = 0 } = item.proposal;
    const stale = (cause: string): Refusal => new Refusal("STALE", `${cause}.`, item.field);
    const entity = entityOf(item);
    if (entity instanceof Refusal) return entity;
    if (fateOf(conceptId)) return stale(`The concept suggested for ${quoted(name)} ${fateOf(conceptId)}`);
    if (filedElsewhere.has(entityId)) return stale(`${quoted(name)} has been filed since`);
    return { item, entity };
  });
  const accepted = checked.flatMap((result) => (result instanceof Refusal ? [] : result));
  const entityIds = await storeNewEntities(
    writer,
    accepted.map(({ entity }) => entity),
  );
  const approved = accepted.map(({ item }, index) => ({
    ...item,
    outcome: { entityId: entityIds[index], conceptId: item.proposal.conceptId },
  }));
  await insertMemberships(
    writer,
    approved.map(({ outcome, proposal, modelId }) => ({
      ...outcome,
      origin: proposal.chosenByReviewer ? "EDITED" : "SUGGESTED",
      modelId,
    })),
  );
  return [...approved, ...checked.filter((result) => result instanceof Refusal)];
}
