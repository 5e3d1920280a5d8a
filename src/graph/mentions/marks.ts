// A mark links some words of a document to a concept or an entity. Marks are derived, so they are in no history and no archive.
import { groupBy } from "../../common/collections.js";
import type { LinkTarget } from "../../common/linkable.js";
import type { Stretch } from "../../common/names.js";
import { type Database, type Document, type Mark, type Queryable, raw, type Sql, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import { withGraphLock } from "../lock.js";
import { mapInTurns } from "../../processes/turns.js";
import { type Anchor, locate, overlap } from "./anchors.js";
import { type Attempt, renewLease } from "./pending.js";
import { documentsWritten } from "./touched.js";

export type MarkedDocument = Pick<Document, "id" | "text"> & { links: (Stretch & LinkTarget)[] };

const MARKS = sql`(SELECT *, start AS id FROM marks) AS item`;
/** Until the next marking, some marks are of what has gone. */
const IS_CURRENT = sql`(
  EXISTS (SELECT FROM concepts WHERE id = item.concept_id AND NOT deprecated OFFSET 0)
  OR EXISTS (SELECT FROM entities WHERE id = item.entity_id OFFSET 0)
)`;

export const marksInDocument: Listing<Mark> = {
  from: sql`${MARKS} WHERE item.document_id = owner.id AND ${IS_CURRENT}`,
  order: [],
};

function marksBy(column: string): Listing<Mark> {
  return {
    from: sql`${MARKS} WHERE item.${raw(column)} = owner.id`,
    order: [{ value: sql`item.document_id`, type: "int", field: "documentId" }],
  };
}

export const marksOfConcept = marksBy("concept_id");
export const marksOfEntity = marksBy("entity_id");

/** Replaces the marks of some documents, and says whether the marking is still this attempt's. */
export function storeMarks(db: Database, attempt: Attempt, documents: readonly MarkedDocument[]): Promise<boolean> {
  const { graphId, latest } = attempt;
  return withGraphLock(db, graphId, async (tx) => {
    if (!(await renewLease(tx, attempt))) return false;
    // Those that were written since they were read are left to the next marking.
    const written = await tx.$queryRaw<{ id: number }[]>`
      SELECT id FROM (${documentsWritten({ graphId, revision: latest })}) AS written(id)
      WHERE id = ANY(${documents.map(({ id }) => id)}::int[])`;
    const writtenIds = new Set(written.map(({ id }) => id));
    const current = documents.filter(({ id }) => !writtenIds.has(id));
    const marks = await withCorrections(tx, current);
    const column = (field: keyof Mark): string => `{${marks.map((mark) => mark[field] ?? "NULL").join()}}`;
    const numbers = (field: keyof Mark): Sql => sql`${column(field)}::text::int[]`;
    await tx.$executeRaw`DELETE FROM marks WHERE document_id = ANY(${current.map(({ id }) => id)}::int[])`;
    await tx.$executeRaw`
      INSERT INTO marks (document_id, start, "end", concept_id, entity_id, is_corrected)
      SELECT * FROM unnest(${numbers("documentId")}, ${numbers("start")}, ${numbers("end")}, ${numbers("conceptId")},
        ${numbers("entityId")}, ${column("isCorrected")}::text::boolean[])`;
    return true;
  });
}

/** A correction takes the place of all that it overlaps, earlier corrections included. */
async function withCorrections(tx: Queryable, documents: readonly MarkedDocument[]): Promise<Mark[]> {
  const corrections = await tx.$queryRaw<(Pick<Mark, "documentId" | "conceptId" | "entityId"> & { anchor: Anchor })[]>`
    SELECT document_id AS "documentId", anchor, entity_id AS "entityId",
      (SELECT id FROM concepts WHERE id = concept_id AND NOT deprecated) AS "conceptId"
    FROM mention_corrections WHERE document_id = ANY(${documents.map(({ id }) => id)}::int[]) ORDER BY id`;
  const byDocument = groupBy(corrections, ({ documentId }) => documentId);
  const marked = await mapInTurns(documents, ({ id: documentId, text, links }) => {
    let marks = links.map(({ start, end, kind, id }): Mark => {
      const [conceptId, entityId] = kind === "concept" ? [id, null] : [null, id];
      return { documentId, start, end, conceptId, entityId, isCorrected: false };
    });
    for (const { anchor, ...target } of byDocument.get(documentId) ?? []) {
      const place = locate(anchor, text);
      if (place) marks = [...marks.filter((mark) => !overlap(mark, place)), { ...target, ...place, isCorrected: true }];
    }
    return marks;
  });
  return marked.flat().filter(({ conceptId, entityId }) => conceptId ?? entityId);
}
