import { type ConceptText, TEXT_KINDS } from "../common/concept-texts.js";
import { type Queryable, queryRows, readBatches, sql } from "../db/database.js";
import type { ExportedConcept, ExportedTaxonomy } from "../formats/records.js";

/** Its order depends on keys and texts alone, so equal graphs give equal files. Call it inside a snapshot. */
export async function exportedTaxonomy(tx: Queryable, graphId: number): Promise<ExportedTaxonomy> {
  const slots = await queryRows<Omit<ConceptText, "value">>(
    tx,
    sql`
      SELECT * FROM (
        SELECT DISTINCT kind, language FROM concepts, jsonb_to_recordset(texts) AS text(kind text, language text) WHERE graph_id = ${graphId}
      ) AS slots
      ORDER BY array_position(${TEXT_KINDS}::text[], kind), language COLLATE "C" NULLS FIRST`,
  );
  const concepts = sql`
    SELECT key, label, deprecated,
      (
        SELECT coalesce(jsonb_agg(text ORDER BY array_position(${TEXT_KINDS}::text[], text ->> 'kind'), text::text COLLATE "C"), '[]')
        FROM jsonb_array_elements(texts) AS text
      ) AS texts,
      (SELECT key FROM concepts AS successor WHERE successor.id = concepts.replaced_by_id) AS replaced_by,
      ARRAY(
        SELECT key FROM edges JOIN concepts AS parent ON parent.id = parent_id WHERE child_id = concepts.id ORDER BY key COLLATE "C"
      ) AS parent_keys
    FROM concepts WHERE graph_id = ${graphId} ORDER BY key COLLATE "C"`;
  return {
    concepts: () => readBatches<ExportedConcept>(tx, concepts),
    textSlots: slots,
    hasDeprecated:
      (await tx.concept.findFirst({ where: { graphId, deprecated: true }, select: { id: true } })) !== null,
  };
}
