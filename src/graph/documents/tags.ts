// A tag says that a document is about a concept.
import { chunks } from "../../common/collections.js";
import { type EdgeOrigin, jsonRows, ROWS_PER_STATEMENT } from "../../db/database.js";
import type { Writer } from "../write.js";

export interface NewTag {
  documentId: number;
  conceptId: number;
  origin: EdgeOrigin;
  modelId?: number | null;
}

/** One that exists already stays as it is. Returns the ids of the documents that gained a tag. */
export async function insertTags({ tx, graph }: Writer, tags: readonly NewTag[]): Promise<Set<number>> {
  const changed = new Set<number>();
  for (const batch of chunks(tags, ROWS_PER_STATEMENT)) {
    const rows = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO taggings (graph_id, document_id, concept_id, origin, model_id)
      SELECT ${graph.id}::int, * FROM ${jsonRows(batch, '"documentId" int, "conceptId" int, origin edge_origin, "modelId" int')}
      ON CONFLICT DO NOTHING RETURNING document_id AS id`;
    for (const { id } of rows) changed.add(id);
  }
  return changed;
}

/** Tags all of one concept's documents with another instead. */
export async function handOverDocuments({ tx }: Writer, conceptId: number, heirId: number): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO taggings (graph_id, document_id, concept_id, origin, model_id)
    SELECT graph_id, document_id, ${heirId}, origin, model_id FROM taggings WHERE concept_id = ${conceptId}
    ON CONFLICT DO NOTHING`;
  await tx.documentTag.deleteMany({ where: { conceptId } });
}
