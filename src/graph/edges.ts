import { append, chunks, reachable } from "../common/collections.js";
import {
  type Edge,
  type EdgeOrigin,
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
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

/** All that lies above some concepts, read once, so that many new edges under them can be checked in memory. */
export class Ancestry {
  readonly #parents = new Map<number, number[]>();

  static async above(db: Queryable, conceptIds: readonly number[]): Promise<Ancestry> {
    // UNION over bare ids visits each concept once, however many paths lead to it.
    const links = await queryRows<Link>(
      db,
      sql`
        WITH RECURSIVE above(id) AS (
          SELECT unnest(${conceptIds}::int[])
          UNION
          SELECT parent_id FROM above, LATERAL (SELECT parent_id FROM edges WHERE child_id = above.id OFFSET 0) AS up
        )
        SELECT parent_id, child_id FROM edges WHERE child_id = ANY(ARRAY(SELECT id FROM above)) ORDER BY edges.id`,
    );
    const ancestry = new Ancestry();
    for (const link of links) ancestry.add(link);
    return ancestry;
  }

  parentsOf(conceptId: number): readonly number[] {
    return this.#parents.get(conceptId) ?? [];
  }

  closesCycle({ parentId, childId }: Link): boolean {
    return reachable([parentId], (id) => this.parentsOf(id)).has(childId);
  }

  add({ parentId, childId }: Link): void {
    append(this.#parents, childId, parentId);
  }
}
