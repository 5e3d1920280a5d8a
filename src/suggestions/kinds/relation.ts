import { foldName, type TextSpan } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { jsonRows, type Queryable, queryRows, ROW_BY_ROW, sql } from "../../db/database.js";
import { heldAmong, insertRelations, keyOfTriple, type Triple } from "../../graph/entities/entity-relations.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { digest } from "../identity.js";
import type { KindHandler } from "./handler.js";
import { proposedId } from "./references.js";

/** Relate two entities, as a sentence of a document says. The names are as they were when it was proposed. */
export type RelationProposal = Triple & {
  kind: "RELATION";
  subject: string;
  name: string;
  object: string;
  documentId: number;
  span: TextSpan;
};

/** Both entities and the type are still there, and the document still has the sentence. */
const IS_GROUNDED = sql`(
  (SELECT count(*) FROM entities WHERE id IN (${proposedId("subjectId")}, ${proposedId("objectId")})) = 2
  AND EXISTS (SELECT FROM relation_types WHERE id = ${proposedId("typeId")} ${ROW_BY_ROW})
  AND EXISTS (
    SELECT FROM documents WHERE id = ${proposedId("documentId")} AND strpos(text, item.proposal #>> '{span,text}') > 0 ${ROW_BY_ROW}
  )
)`;

const IS_HELD = sql`EXISTS (
  SELECT FROM entity_relations
  WHERE (subject_id, type_id, object_id) = (${proposedId("subjectId")}, ${proposedId("typeId")}, ${proposedId("objectId")}) ${ROW_BY_ROW}
)`;

export const relationHandler: KindHandler<RelationProposal> = {
  identity(proposal) {
    const subject = digest("RELATION", keyOfTriple(proposal));
    return { subject, fingerprint: subject, folded: foldName(proposal.subject) };
  },
  idFields: { subjectId: "entities", typeId: "relation_types", objectId: "entities", documentId: "documents" },
  concernedConcept: sql`NULL`,
  inSubtree: (subtreeIds) => sql`EXISTS (
    SELECT FROM memberships
    WHERE entity_id IN (${proposedId("subjectId")}, ${proposedId("objectId")}) AND concept_id IN (${subtreeIds})
  )`,
  stillApplies: sql`NOT ${IS_HELD} AND ${IS_GROUNDED}`,
  words: ({ subject, name, object }) => ({ subject, suggestion: `${name} ${object}` }),
  takes: () => [],
  commit: approveRelations,
  standing: stillRelated,
};

async function approveRelations(
  writer: Writer,
  items: readonly Item<RelationProposal>[],
): Promise<(Approved<RelationProposal> | Refusal)[]> {
  const given = items.map(({ proposal }, place) => ({ place, proposal }));
  const rows = await queryRows<{ place: number }>(
    writer.tx,
    sql`SELECT place FROM (SELECT * FROM ${jsonRows(given, "place int, proposal jsonb")}) AS item WHERE ${IS_GROUNDED}`,
  );
  const grounded = new Set(rows.map(({ place }) => place));
  const accepted = given.filter(({ place }) => grounded.has(place)).map(({ proposal }) => proposal);
  // One that somebody has made meanwhile keeps its own evidence.
  const isHeld = await heldAmong(writer.tx, accepted);
  await insertRelations(
    writer,
    accepted.flatMap((proposal) => (isHeld(proposal) ? [] : { ...proposal, origin: "SUGGESTED" })),
  );
  return items.map((item, place) => {
    const { subjectId, subject, name, object } = item.proposal;
    if (grounded.has(place)) return { ...item, outcome: { entityId: subjectId } };
    const claim = quoted(`${subject} ${name} ${object}`);
    return new Refusal("STALE", `An entity, the relation type or the sentence behind ${claim} is gone.`, item.field);
  });
}

async function stillRelated(
  db: Queryable,
  approvals: readonly Approved<RelationProposal>[],
): Promise<Approved<RelationProposal>[]> {
  const isHeld = await heldAmong(
    db,
    approvals.map(({ proposal }) => proposal),
  );
  return approvals.filter(({ proposal }) => isHeld(proposal));
}
