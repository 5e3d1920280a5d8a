import { quoted, Refusal } from "../common/refusal.js";
import { canonicalLanguage } from "../common/languages.js";
import { type Database, type Graph, type Queryable, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { createCollation } from "./collation.js";
import { withGraphLock } from "./lock.js";

/** A key stands in URLs and on command lines as it is. */
const GRAPH_KEY = /^[a-z0-9][\w.-]{0,63}$/i;
/** Until somebody states another, or a file shows it. */
const ASSUMED_LANGUAGE = "en";

export async function createGraph(db: Database, input: { key: string; language?: string | null }): Promise<Graph> {
  const { key } = input;
  if (!GRAPH_KEY.test(key)) {
    const rule = "up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit";
    throw new Refusal("INVALID", `${quoted(key)} cannot be a graph's key, which is ${rule}.`, ["key"]);
  }
  const language = canonicalLanguage(input.language ?? ASSUMED_LANGUAGE);
  const data = { key, language, isLanguageAssumed: input.language == null };
  return db.$transaction(async (tx) => {
    await createCollation(tx, language);
    const graph = (await tx.graph.createManyAndReturn({ data, skipDuplicates: true })).at(0);
    if (!graph) throw new Refusal("DUPLICATE", `There is already a graph with the key ${quoted(key)}.`, ["key"]);
    return graph;
  });
}

export async function findGraph(db: Queryable, key: string): Promise<Graph | null> {
  return GRAPH_KEY.test(key) ? db.graph.findUnique({ where: { key } }) : null;
}

export async function requireGraph(db: Queryable, key: string): Promise<Graph> {
  const graph = await findGraph(db, key);
  if (!graph) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(key)}.`, ["graph"]);
  return graph;
}

/** All graphs, or the one with that key. The list is the server's, so it ignores `owner.id`. */
export function graphsFor(key: string | null): Listing<Graph> {
  return {
    from: sql`graphs AS item WHERE ${key === null ? sql`true` : sql`item.key = ${key}`}`,
    order: [{ value: sql`item.key`, type: "text" }],
  };
}

/** Deletes all that the graph holds, its history included, so this cannot be undone. */
export async function deleteGraph(db: Database, key: string): Promise<Graph> {
  const graph = await requireGraph(db, key);
  await withGraphLock(db, graph.id, async (tx) => {
    await tx.graph.deleteMany({ where: { id: graph.id } });
    await tx.apiKey.updateMany({ where: { graph: key, revokedAt: null }, data: { revokedAt: new Date() } });
  });
  return graph;
}

export async function setLanguageModelUse(db: Database, key: string, usesLanguageModel: boolean): Promise<Graph> {
  const { id } = await requireGraph(db, key);
  return withGraphLock(db, id, (tx) => tx.graph.update({ where: { id }, data: { usesLanguageModel } }));
}
