// The sources that a graph has, and which of them a name or a file stands for.
import { quoted, Refusal } from "../../common/refusal.js";
import { onOneLine } from "../../common/text.js";
import type { Queryable } from "../../db/database.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";

// A type rather than an interface, so that it counts as JSON.
export type Source = { name: string; conceptCount: number };

/** By name. With `keys`, only the concepts that have one of them are counted. */
export function sourcesOf(db: Queryable, graphId: number, keys?: readonly string[]): Promise<Source[]> {
  return db.$queryRaw<Source[]>`
    SELECT source AS name, count(*)::int AS "conceptCount" FROM source_concepts
    WHERE graph_id = ${graphId} AND NOT state @> '{"isDropped": true}'
      AND (${keys === undefined} OR key IN (SELECT unnest(${keys ?? []}::text[])))
    GROUP BY source ORDER BY source COLLATE "und-x-icu"`;
}

const folded = (name: string): string => onOneLine(name).toLowerCase();

/**
 * The name that the graph knows a source by, whatever its case and spacing. A graph from an earlier release may have several
 * that differ only so. Each keeps its own concepts, and is found by its exact name.
 */
export async function storedSourceName(db: Queryable, graphId: number, given: string): Promise<string> {
  const names = (await sourcesOf(db, graphId)).map(({ name }) => name);
  if (names.includes(given)) return given;
  const alike = names.filter((name) => folded(name) === folded(given));
  if (alike.length <= 1) return alike.at(0) ?? given;
  throw new Refusal(
    "INVALID",
    `${quoted(given)} could be the source ${alike.map(quoted).join(" or ")}. Spell the one that you mean exactly.`,
  );
}

/** The source of which the file has the most concepts, among those of which it has more than half. None if `named` is one of those. */
export async function likelySource(
  db: Queryable,
  graphId: number,
  { records, coverage }: TaxonomyFile,
  named: string | undefined,
): Promise<string | undefined> {
  const sizes = new Map((await sourcesOf(db, graphId)).map(({ name, conceptCount }) => [name, conceptCount]));
  if (sizes.size === 0 || coverage.updatesOnly) return undefined;
  const keys = records.map(({ key }) => key);
  const shared = await sourcesOf(db, graphId, keys);
  const likely = shared.filter(({ name, conceptCount }) => 2 * conceptCount > (sizes.get(name) ?? 0));
  if (likely.some(({ name }) => name === named)) return undefined;
  return likely.sort((a, b) => b.conceptCount - a.conceptCount).at(0)?.name;
}
