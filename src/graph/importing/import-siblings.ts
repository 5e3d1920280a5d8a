// The part of a taxonomy's import that is about a concept among its siblings: its slug, and its place in their order.
import { append, groupBy, unique } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import { readAll, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import { edgesOfGraph } from "./import-edges.js";
import { MAX_ORDERED, saveOrders } from "../properties/sibling-order.js";
import { cleanSlug, saveSlugs } from "../properties/slugs.js";
import type { Writer } from "../write.js";

interface SiblingImport {
  records: ConceptRecord[];
  /** By key, of every concept of the graph. */
  ids: Map<string, number>;
  warnings: Warnings;
}

/** Gives the ids of a concept's parents, or null alone for one at the top. */
type ParentsOf = (id: number) => (number | null)[];

/** The records' concepts and edges must be in the graph. Returns the ids of the concepts whose slugs changed. */
export async function importSlugsAndOrders(writer: Writer, given: SiblingImport): Promise<number[]> {
  if (!given.records.some(({ slug, positions }) => slug ?? positions)) return [];
  const above = groupBy(await edgesOfGraph(writer), ({ childId }) => childId);
  const parentsOf: ParentsOf = (id) => above.get(id)?.map(({ parentId }) => parentId) ?? [null];
  await importOrders(writer, given, parentsOf);
  return importSlugs(writer, given, parentsOf);
}

async function importSlugs(
  writer: Writer,
  { records, ids, warnings }: SiblingImport,
  parentsOf: ParentsOf,
): Promise<number[]> {
  const requests = records.flatMap(({ key, slug: given, line }) => {
    const slug = given && warnings.orFlaw(line, () => cleanSlug(given));
    return slug ? { id: ids.get(key) ?? 0, key, slug, line } : [];
  });
  if (requests.length === 0) return [];
  const stored = await readAll<{ id: number; key: string; slug: string }>(
    writer.tx,
    sql`SELECT id, key, slug FROM concepts WHERE graph_id = ${writer.graph.id} AND NOT deprecated`,
  );

  // A concept that keeps its slug has the first claim to it, and then the earlier row has.
  const requestedSlugs = new Map(requests.map(({ id, slug }) => [id, slug]));
  const placesOf = (id: number, slug: string): string[] => parentsOf(id).map((parentId) => `${parentId}/${slug}`);
  /** By a parent and a slug: the key of the child that has it. */
  const holders = new Map<string, string>();
  const changingIds = new Set<number>();
  for (const { id, key, slug } of stored) {
    const requested = requestedSlugs.get(id) ?? slug;
    if (requested !== slug) changingIds.add(id);
    else for (const place of placesOf(id, slug)) holders.set(place, key);
  }
  const granted = requests.filter(({ id, key, slug, line }) => {
    if (!changingIds.has(id)) return true;
    const places = placesOf(id, slug);
    const holder = places.map((place) => holders.get(place)).find(Boolean);
    if (holder) {
      const problem = `${quoted(key)} cannot have the slug ${quoted(slug)}, which its sibling ${quoted(holder)} has.`;
      warnings.flaw(line, problem, "It is left out.");
      return false;
    }
    for (const place of places) holders.set(place, key);
    return true;
  });
  return saveSlugs(writer, granted);
}

/** Each set of siblings in which the file gives some position takes the file's order. */
async function importOrders(
  writer: Writer,
  { records, ids, warnings }: SiblingImport,
  parentsOf: ParentsOf,
): Promise<void> {
  const siblingsByParent = new Map<number | null, { key: string; position: number }[]>();
  for (const { key, parents, positions = [] } of records) {
    for (const { position, line } of positions) {
      // A position on a row that names no parent holds under all that the concept has.
      const named = parents.filter((parent) => parent.line === line).map((parent) => ids.get(parent.key));
      for (const parentId of parentsOf(ids.get(key) ?? 0))
        if (named.length === 0 || named.includes(parentId ?? 0)) append(siblingsByParent, parentId, { key, position });
    }
  }
  const orders = [...siblingsByParent].map(([parentId, siblings]) => {
    const keys = unique(siblings.sort((a, b) => a.position - b.position).map(({ key }) => key));
    if (keys.length > MAX_ORDERED)
      warnings.flaw(
        undefined,
        `${quoted(keys[0])} has more than ${MAX_ORDERED} siblings with a position.`,
        "The rest go by label.",
      );
    return { parentId, keys: keys.slice(0, MAX_ORDERED) };
  });
  await saveOrders(writer, orders);
}
