// Keeps a write from acting on what its author has not seen. The history says what was written since they looked.
import { quoted, Refusal } from "../../common/refusal.js";
import { type Change, join, queryRows, raw, type Sql, sql } from "../../db/database.js";
import { idsBelow } from "../edges.js";
import type { Writer } from "../write.js";

export interface Seen {
  /** The graph's revision when the author read what the write is about. Without it, nothing is checked. */
  seenRevision?: number | null;
}

/** What a write is about. */
export interface Subject {
  /** Such as `The entity "Cox"`. */
  name: string;
  /** A condition on a row of `change_effects`: whether it wrote to the subject. */
  isWritten: Sql;
}

/** Refuses the write if a change after `seenRevision` wrote to its subject. Changes to anything else do not matter. */
export async function refuseUnseen(writer: Writer, seen: Seen, subject: Subject): Promise<void> {
  const changes = await queryIfSeen<Change>(
    writer,
    seen,
    (unseen) => sql`
      SELECT * FROM changes WHERE id IN (SELECT change_id FROM (${unseen}) AS effects WHERE ${subject.isWritten})
      ORDER BY revision DESC LIMIT 1`,
  );
  if (changes.length === 0) return;
  const [{ revision, actor, summary }] = changes;
  const message = `${subject.name} was changed meanwhile, in revision ${revision}${actor ? ` by ${actor}` : ""} (${summary}).`;
  throw new Refusal("CONFLICT", message, ["seenRevision"]);
}

/** Those of a table's rows that were made after `seenRevision`. */
export async function madeSince(writer: Writer, seen: Seen, table: string, ids: readonly number[]): Promise<number[]> {
  const rows = await queryIfSeen<{ id: number }>(
    writer,
    seen,
    (unseen) => sql`
      SELECT row_id AS id FROM (${unseen}) AS effects, unnest(row_ids) AS row_id
      WHERE table_name = ${table} AND before IS NULL AND row_id = ANY(${ids}::int[])`,
  );
  return rows.map(({ id }) => id);
}

/** Runs a query over the effects that the author has not seen. The writer's own are not among them. */
async function queryIfSeen<Row>(
  { tx, graph }: Writer,
  { seenRevision }: Seen,
  query: (unseenEffects: Sql) => Sql,
): Promise<Row[]> {
  if (seenRevision == null) return [];
  if (seenRevision < 0 || seenRevision >= graph.revision) {
    const message = `The graph has had no revision ${seenRevision}: it is at revision ${graph.revision - 1}.`;
    throw new Refusal("INVALID", message, ["seenRevision"]);
  }
  return queryRows<Row>(
    tx,
    query(sql`
      SELECT change_effects.* FROM changes JOIN change_effects ON change_id = changes.id
      WHERE graph_id = ${graph.id} AND revision > ${seenRevision} AND revision < ${graph.revision}`),
  );
}

/** The rows that have these values now, or had them before they were rewritten or deleted. */
function wroteRows(table: string, currentIds: Sql, values: object): Sql {
  return sql`(table_name = ${table} AND (row_ids && ARRAY(${currentIds}) OR before @> ${JSON.stringify([values])}::jsonb))`;
}

/** With its links to concepts and to other entities. */
export function entitySubject({ id, name }: { id: number; name: string }): Subject {
  const links = wroteRows("memberships", sql`SELECT id FROM memberships WHERE entity_id = ${id}`, { entity_id: id });
  const relations = ["subject_id", "object_id"].map((end) =>
    wroteRows("entity_relations", sql`SELECT id FROM entity_relations WHERE ${raw(end)} = ${id}`, { [end]: id }),
  );
  return {
    name: `The entity ${quoted(name)}`,
    isWritten: sql`(table_name = 'entities' AND ${id}::int = ANY(row_ids)) OR ${join([links, ...relations], " OR ")}`,
  };
}

/** With its tags. */
export function documentSubject({ id, key, title }: { id: number; key: string; title: string | null }): Subject {
  const tags = wroteRows("taggings", sql`SELECT id FROM taggings WHERE document_id = ${id}`, { document_id: id });
  return {
    name: `The document ${quoted(title ?? key)}`,
    isWritten: sql`(table_name = 'documents' AND ${id}::int = ANY(row_ids)) OR ${tags}`,
  };
}

/** The declaration, whether or not there is one now. */
export function attributeSubject(graphId: number, name: string, isOfHolder: Sql): Subject {
  const current = sql`SELECT id FROM attributes WHERE graph_id = ${graphId} AND ${isOfHolder} AND name = ${name}`;
  return { name: `The attribute ${quoted(name)}`, isWritten: wroteRows("attributes", current, { name }) };
}

/** The manual order of a concept's children, or of the roots. */
export function orderSubject(graphId: number, parentId: number | null): Subject {
  const current = sql`SELECT id FROM sibling_orders WHERE graph_id = ${graphId} AND parent_id IS NOT DISTINCT FROM ${parentId}::int`;
  return { name: "The order", isWritten: wroteRows("sibling_orders", current, { parent_id: parentId }) };
}

/** The concepts below one, and their edges. The concept itself has its `version`. */
export function branchSubject({ id, label }: { id: number; label: string }): Subject {
  const below = sql`array_remove(ARRAY(${idsBelow(sql`${id}::int`)}), ${id}::int)`;
  return {
    name: `The branch below ${quoted(label)}`,
    isWritten: sql`table_name IN ('concepts', 'edges') AND concept_ids && ${below}`,
  };
}
