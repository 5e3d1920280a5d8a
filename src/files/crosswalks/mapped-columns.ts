// Where an entity stands in a taxonomy that its graph is mapped to.
import { memoised, unique } from "../../common/collections.js";
import { compareCodes } from "../../common/paging.js";
import { type Graph, type Queryable, readAll, sql } from "../../db/database.js";
import { Ancestry } from "../../graph/edges.js";
import { type MappedTarget, mappedTargets } from "../../graph/mappings/crosswalk.js";

export interface MappedColumns {
  headers: string[];
  cellsOf(conceptIds: readonly number[]): (string | undefined)[];
}

/** A channel takes one category. Each of an entity's concepts leads to one that holds it, so the deepest is given. */
export async function mappedColumns(tx: Queryable, graph: Graph, target: Graph): Promise<MappedColumns> {
  const mapped = await mappedTargets(tx, graph, target);
  const targetIds = unique(Array.from(mapped.values(), (own) => own.target.id));
  const ancestry = await Ancestry.above(tx, targetIds, { includeDeprecated: false });
  const ids = unique([...targetIds, ...ancestry.links().map(({ parentId }) => parentId)]);
  const concepts = await readAll<{ id: number; label: string }>(
    tx,
    sql`SELECT id, label FROM concepts WHERE id = ANY(${ids}::int[])`,
  );
  const labels = new Map(concepts.map(({ id, label }) => [id, label]));
  const pathOf = memoised((conceptId: number) => {
    const path: string[] = [];
    for (let id: number | undefined = conceptId; id; id = ancestry.parentsOf(id).at(0)) path.push(labels.get(id) ?? "");
    return path.reverse();
  });
  const byDepth = (a: MappedTarget, b: MappedTarget): number =>
    pathOf(b.target.id).length - pathOf(a.target.id).length || compareCodes(a.target.key, b.target.key);
  return {
    headers: [`mapped:${target.key}:id`, `mapped:${target.key}:path`],
    cellsOf(conceptIds) {
      const best = conceptIds
        .flatMap((id) => mapped.get(id) ?? [])
        .sort(byDepth)
        .at(0)?.target;
      return [best?.key, best && pathOf(best.id).join(" > ")];
    },
  };
}
