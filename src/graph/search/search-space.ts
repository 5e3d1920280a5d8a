// The concepts that a search looks through.
import { reachable } from "../../common/collections.js";
import { foldedPattern, RESPELT_LETTER } from "../../common/search-forms.js";
import { join, raw, type Sql, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import { idsBelow } from "../edges.js";
import { inUse, type ListOptions } from "../reading/concept-lists.js";
import type { Snapshot } from "../reading/snapshot.js";
import type { Taxonomy } from "../reading/taxonomy.js";
import { JOINING_LANGUAGES, joinsWords, SHORTEST_LATER_PART } from "./compounds.js";
import { NameIndex } from "./name-index.js";
import type { Typed } from "./spelling.js";

/** Of a taxonomy that does not fit in memory, a search looks through this many of the likeliest concepts. */
const MAX_CANDIDATES = 1000;

export interface Scope extends ListOptions {
  subtreeId?: number;
}

export interface SearchSpace {
  names: NameIndex;
  conceptByKey(key: string): Concept | undefined;
  admits(concept: Concept): boolean;
}

export function wholeSpace(snapshot: Snapshot, { includeDeprecated, subtreeId }: Scope): SearchSpace {
  const subtree = subtreeId ? reachable([subtreeId], (id) => snapshot.childIdsOf(id)) : undefined;
  return {
    names: snapshot.names,
    conceptByKey: (key) => snapshot.conceptByKey(key),
    admits: ({ id, deprecated }) => (includeDeprecated || !deprecated) && (subtree?.has(id) ?? true),
  };
}

/** The database finds the concepts with a code or with the words, or failing that with most of the trigrams. */
export async function candidateSpace(
  { graph, reads }: Taxonomy,
  readings: readonly Typed[],
  codes: string[],
  scope: Scope,
): Promise<SearchSpace> {
  const among = (condition: Sql, order: Sql): Promise<Concept[]> =>
    reads.source.rows<Concept>(sql`
      SELECT * FROM concepts AS item
      WHERE item.graph_id = ${graph.id} AND ${inUse(scope)} AND ${inSubtree(scope)} AND (${condition})
      ORDER BY ${order}, length(label), id LIMIT ${raw(String(MAX_CANDIDATES))}`);
  const [typed] = readings;
  const hasWords = join(
    readings.map((reading) => wordsCondition(reading, graph.language)),
    " OR ",
  );
  const start = `(?:${readings.map(({ spaced }) => foldedPattern(spaced, true)).join("|")})`;
  const hasCode = sql`key = ANY(${codes}::text[]) OR (texts @> '[{"kind": "NOTATION"}]' AND notations(texts) ?| ${codes}::text[])`;
  const bestFirst = sql`(${hasCode} OR words ~ ${`\n ${start}(?:\n|$)`}) DESC, words !~ ${`\n ${start}`}, words !~ ${` ${start}`}`;
  let candidates = await among(sql`${hasCode} OR (${hasWords})`, bestFirst);
  if (candidates.length === 0)
    candidates = await among(sql`${typed.spaced} <% words`, sql`strict_word_similarity(${typed.spaced}, words) DESC`);

  const names = new NameIndex(graph.language);
  for (const concept of candidates) names.add(concept);
  return { names, conceptByKey: (key) => candidates.find((concept) => concept.key === key), admits: () => true };
}

/** It lets through a few concepts that the `NameIndex` will not match, and leaves out none that it would. */
function wordsCondition({ words }: Typed, graphLanguage: string): Sql {
  const tagged = `"language": "(?:${JOINING_LANGUAGES.join("|")})["-]`;
  const mayBeCompound = joinsWords(graphLanguage) ? sql`true` : sql`texts::text ~ ${tagged}`;
  const conditions = words.map((word) => {
    const [usual, respelt] = [foldedPattern(word), foldedPattern(word, true)];
    const has = (pattern: string): Sql =>
      word.length < SHORTEST_LATER_PART
        ? sql`words ~ ${` ${pattern}`}`
        : sql`words ~ ${pattern} AND (words ~ ${` ${pattern}`} OR ${mayBeCompound})`;
    return usual === respelt
      ? has(usual)
      : sql`${has(respelt)} AND (words ~ ${usual} OR texts::text ~ ${RESPELT_LETTER})`;
  });
  return sql`(${join(conditions, " AND ")})`;
}

function inSubtree({ subtreeId }: Scope): Sql {
  return subtreeId ? sql`item.id IN (${idsBelow(sql`${subtreeId}::int`)})` : sql`true`;
}
