import { chunks } from "../../common/collections.js";
import type { TextSpan } from "../../common/names.js";
import {
  type EdgeOrigin,
  jsonRows,
  type Membership,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  sql,
} from "../../db/database.js";
import type { Writer } from "../write.js";

export interface NewMembership {
  entityId: number;
  conceptId: number;
  origin: EdgeOrigin;
  modelId?: number | null;
  span?: TextSpan;
}

/** One that exists already only gains its span, if it has none. Returns the ids of the entities that changed. */
export async function insertMemberships(
  { tx, graph }: Writer,
  memberships: readonly NewMembership[],
): Promise<Set<number>> {
  const changed = new Set<number>();
  for (const batch of chunks(memberships, ROWS_PER_STATEMENT)) {
    const rows = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO memberships (graph_id, entity_id, concept_id, origin, model_id, span)
      SELECT DISTINCT ON ("entityId", "conceptId") ${graph.id}::int, *
      FROM ${jsonRows(batch, '"entityId" int, "conceptId" int, origin edge_origin, "modelId" int, span jsonb')}
      ON CONFLICT (entity_id, concept_id) DO UPDATE SET span = excluded.span
      WHERE memberships.span IS NULL AND excluded.span IS NOT NULL
      RETURNING entity_id AS id`;
    for (const { id } of rows) changed.add(id);
  }
  return changed;
}

/** Those of the entities that have a concept. */
export async function filedAmong(db: Queryable, entityIds: readonly number[]): Promise<Set<number>> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT entity_id AS id FROM memberships WHERE entity_id = ANY(${entityIds}::int[])`;
  return new Set(rows.map(({ id }) => id));
}

export function findMemberships(
  db: Queryable,
  links: readonly { entityId?: number; conceptId?: number }[],
): Promise<Membership[]> {
  return queryRows(
    db,
    sql`SELECT memberships.* FROM ${jsonRows(links, '"entityId" int, "conceptId" int')} JOIN memberships ON entity_id = "entityId" AND concept_id = "conceptId"`,
  );
}

/** Files all of one concept's entities under another instead. */
export async function handOverEntities({ tx }: Writer, conceptId: number, heirId: number): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO memberships (graph_id, entity_id, concept_id, origin, model_id, span)
    SELECT graph_id, entity_id, ${heirId}, origin, model_id, span FROM memberships WHERE concept_id = ${conceptId}
    ON CONFLICT DO NOTHING`;
  await tx.membership.deleteMany({ where: { conceptId } });
}
