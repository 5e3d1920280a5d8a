// The paged lists that involve documents.
import { empty, raw, ROW_BY_ROW, type Sql, sql } from "../../db/database.js";
import type { Listing, SortKey } from "../../db/listing.js";
import { alphabetically } from "../collation.js";
import { idsAbove, idsBelow } from "../edges.js";
import { byLabel } from "../reading/concept-lists.js";
import { DOCUMENT_HEADINGS, type DocumentHeading } from "./documents.js";
import { documentsFound } from "./search.js";

const ITEM = sql`${raw(DOCUMENT_HEADINGS)} AS item`;

/** Rounded, since the last digits of a sum depend on its order, and a cursor must find its place again. */
const BEST_FIRST: SortKey[] = [{ value: sql`-round(scored.score::numeric, 6)::float8`, type: "float8" }];

function byTitle(conceptIds: Sql): (language: string) => Listing<DocumentHeading> {
  return (language) => ({
    from: sql`${ITEM} WHERE item.id IN (SELECT document_id FROM taggings WHERE concept_id = ANY(${conceptIds}))`,
    order: [alphabetically(sql`coalesce(item.title, item.key)`, language)],
  });
}

export const documentsOfConcept = byTitle(sql`ARRAY[owner.id]`);
export const documentsOfSubtree = byTitle(sql`ARRAY(${idsBelow(sql`owner.id`)})`);

export const conceptsOfDocument = byLabel(
  sql`taggings JOIN concepts AS item ON item.id = taggings.concept_id WHERE taggings.document_id = owner.id`,
);

/** In the order in which they were added, or with `search` best first. */
export function documentsOfGraph(
  language: string,
  { search, untagged }: { search?: string | null; untagged?: boolean },
): Listing<DocumentHeading> {
  const isUntagged = untagged ? sql`AND NOT EXISTS (SELECT FROM taggings WHERE document_id = item.id)` : empty;
  const where = sql`WHERE item.graph_id = owner.id ${isUntagged}`;
  if (!search?.trim()) return { from: sql`${ITEM} ${where}`, order: [] };
  const found = documentsFound(sql`owner.id`, language, search);
  return { from: sql`(${found}) AS scored JOIN ${ITEM} ON item.id = scored.document_id ${where}`, order: BEST_FIRST };
}

/** Each shared concept counts by its inverse document frequency, times a factor that grows with its ancestors. */
export function relatedDocuments(graphId: number): Listing<DocumentHeading> {
  const weights = sql`
    SELECT concept_id,
      ln(1 + (SELECT count(*) FROM documents WHERE graph_id = ${graphId})::float8
        / (SELECT count(*) FROM taggings WHERE concept_id = tag.concept_id))
      * (1 + ln((SELECT count(*) FROM (${idsAbove(sql`tag.concept_id`)}) AS above))) AS weight
    FROM taggings AS tag WHERE document_id = owner.id ${ROW_BY_ROW}`;
  return {
    from: sql`(
      SELECT document_id, sum(weight) AS score FROM (${weights}) AS own JOIN taggings USING (concept_id) GROUP BY document_id
    ) AS scored JOIN ${ITEM} ON item.id = scored.document_id WHERE item.id <> owner.id`,
    order: BEST_FIRST,
  };
}
