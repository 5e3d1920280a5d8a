import type { Document, Queryable } from "../../db/database.js";

export type DocumentText = Pick<Document, "id" | "title" | "text">;

/** In the order of their ids, without those that have been deleted. */
export function documentTexts(db: Queryable, ids: readonly number[]): Promise<DocumentText[]> {
  return db.$queryRaw`SELECT id, title, text FROM documents WHERE id = ANY(${ids}::int[]) ORDER BY id`;
}
