import { append, chunks, reachable } from "../common/collections.js";
import {
  type Edge,
  type EdgeOrigin,
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  type Sql,
  raw,
  ROW_BY_ROW,
  sql,
} from "../db/database.js";
import type { Writer } from "./write.js";

export interface Link {
  parentId: number;
  childId: number;
}

export interface NewEdge extends Link {
  origin: EdgeOrigin;
  modelId?: number | null;
}

/** Skips edges that exist. The caller has checked, under the same lock, that none closes a cycle. */
export async function insertEdges({ tx, graph }: Writer, edges: readonly NewEdge[]): Promise<void> {
  for (const batch of chunks(edges, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      INSERT INTO edges (graph_id, parent_id, child_id, origin, model_id)
      SELECT ${graph.id}, * FROM ${jsonRows(batch, '"parentId" int, "childId" int, origin edge_origin, "modelId" int')}
      ON CONFLICT DO NOTHING`;
  }
}

export function findEdges(db: Queryable, links: readonly Link[]): Promise<Edge[]> {
  return queryRows<Edge>(
    db,
    sql`
      SELECT DISTINCT edges.* FROM ${jsonRows(links, '"parentId" int, "childId" int')}
      JOIN edges ON parent_id = "parentId" AND child_id = "childId"
      ORDER BY edges.id`,
  );
}

export function deleteEdges({ tx }: Writer, links: readonly Link[]): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM edges USING ${jsonRows(links, '"parentId" int, "childId" int')} WHERE parent_id = "parentId" AND child_id = "childId"`;
}

export async function edgesAround(db: Queryable, id: number): Promise<{ parentIds: number[]; childIds: number[] }> {
  const edges = await db.edge.findMany({ where: { OR: [{ parentId: id }, { childId: id }] }, orderBy: { id: "asc" } });
  return {
    parentIds: edges.filter(({ childId }) => childId === id).map(({ parentId }) => parentId),
    childIds: edges.filter(({ parentId }) => parentId === id).map(({ childId }) => childId),
  };
}

/** UNION over bare ids visits each concept once, however many paths lead to it. */
function idsReached(start: Sql, from: string, to: string): Sql {
  return sql`
    WITH RECURSIVE reached(id) AS (
      SELECT ${start}
      UNION
      SELECT next.id FROM reached, LATERAL (SELECT ${raw(to)} FROM edges WHERE ${raw(from)} = reached.id ${ROW_BY_ROW}) AS next(id)
    )
    SELECT id FROM reached`;
}

/** A query for the ids that `start` gives, and those of their ancestors. */
export function idsAbove(start: Sql): Sql {
  return idsReached(start, "child_id", "parent_id");
}

/** A query for the ids that `start` gives, and those of their descendants. */
export function idsBelow(start: Sql): Sql {
  return idsReached(start, "parent_id", "child_id");
}

/** A condition on a row of `edges`. */
export const PARENT_IN_USE = sql`NOT (SELECT deprecated FROM concepts WHERE id = parent_id)`;

/** All that lies above some concepts, read once, so that many new edges under them can be checked in memory. */
export class Ancestry {
  readonly #parents = new Map<number, number[]>();

  static async above(
    db: Queryable,
    conceptIds: readonly number[],
    { includeDeprecated = true } = {},
  ): Promise<Ancestry> {
    const isFollowed = includeDeprecated ? sql`true` : PARENT_IN_USE;
    const above = idsAbove(sql`unnest(${conceptIds}::int[])`);
    const links = await queryRows<Link>(
      db,
      sql`SELECT parent_id, child_id FROM edges WHERE child_id = ANY(ARRAY(${above})) AND ${isFollowed} ORDER BY id`,
    );
    const ancestry = new Ancestry();
    for (const link of links) ancestry.add(link);
    return ancestry;
  }

  parentsOf(conceptId: number): readonly number[] {
    return this.#parents.get(conceptId) ?? [];
  }

  closesCycle({ parentId, childId }: Link): boolean {
    return this.selfAndAncestors(parentId).has(childId);
  }

  selfAndAncestors(conceptId: number): Set<number> {
    return reachable([conceptId], (id) => this.parentsOf(id));
  }

  links(): Link[] {
    return [...this.#parents].flatMap(([childId, parentIds]) => parentIds.map((parentId) => ({ parentId, childId })));
  }

  add({ parentId, childId }: Link): void {
    append(this.#parents, childId, parentId);
  }
}
