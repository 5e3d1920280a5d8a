import { foldName, spacedName } from "../common/names.js";
import { checkedText } from "../common/text.js";
import { type Graph, join, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import type { Reader } from "../db/reader.js";
import { alphabetically } from "./collation.js";
import { CONCEPT_OUTLINE, inUse, type ListOptions } from "./concept-lists.js";
import type { Concept } from "./concepts.js";

export const MAX_SEARCH_LENGTH = 200;
const MAX_WORDS = 12;

function likeLiteral(text: string): string {
  return text.replaceAll(/[\\%_]/g, "\\$&");
}

/**
 * Concepts whose labels or synonyms have words that start with the text's: exact matches first, then those that start
 * with it, then the shortest. If there are none, those spelt most like it.
 */
export async function conceptsMatching(
  reader: Reader,
  graph: Graph,
  text: string,
  options: ListOptions,
): Promise<Listing<Concept>> {
  const spaced = text.trim() && spacedName(checkedText(text, "text", MAX_SEARCH_LENGTH));
  const units = spaced.split(" ").slice(0, MAX_WORDS);
  const words = units.filter((unit) => /[\p{L}\p{N}]/u.test(unit));
  const matching = (condition: Sql): Sql =>
    sql`concepts AS item WHERE item.graph_id = ${graph.id} AND ${inUse(options)} AND ${spaced ? condition : sql`false`}`;
  const prefixes = (words.length > 0 ? words : units).map((word) => sql`item.words LIKE ${`% ${likeLiteral(word)}%`}`);
  const byPrefix = matching(join(prefixes, " AND "));
  const ties = [
    { value: sql`length(item.label)`, type: "int" } as const,
    alphabetically(sql`item.label`, graph.language),
  ];

  const [{ found }] = await reader.rows<{ found: boolean }>(
    sql`WITH matches AS MATERIALIZED (SELECT FROM ${byPrefix}) SELECT EXISTS (SELECT FROM matches) AS found`,
  );
  if (!found) {
    const unlikeness = sql`(1 - strict_word_similarity(${spaced}, item.words))::float8`;
    return { from: matching(sql`${spaced} <% item.words`), order: [{ value: unlikeness, type: "float8" }, ...ties] };
  }
  const tier = sql`CASE
    WHEN ${foldName(text)} = ANY(item.names) THEN 0
    WHEN strpos(item.words, ${`\n ${spaced}`}) > 0 THEN 1
    WHEN strpos(item.words, ${` ${spaced}`}) > 0 THEN 2
    ELSE 3 END`;
  return { from: byPrefix, outline: CONCEPT_OUTLINE, order: [{ value: tier, type: "int" }, ...ties] };
}

/** The concepts that a model has ranked, in its order. */
export function conceptsInOrder(ids: readonly number[]): Listing<Concept> {
  return {
    from: sql`concepts AS item WHERE item.id = ANY(${ids}::int[])`,
    order: [{ value: sql`array_position(${ids}::int[], item.id)`, type: "int" }],
  };
}
