import { unique } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { canonicalLanguage } from "../../common/languages.js";
import { checkedText } from "../../common/text.js";
import { type Graph, join, type Sql, sql } from "../../db/database.js";
import type { Listing, SortKey } from "../../db/listing.js";
import type { Reader } from "../../db/reader.js";
import { alphabetically } from "../collation.js";
import { CONCEPT_OUTLINE, inUse, type ListOptions } from "../concept-lists.js";
import type { Concept } from "../concepts.js";
import { idsBelow } from "../edges.js";
import type { ListedName, NameList, NameLists } from "./name-list.js";
import { beginsWords, isInLanguage, lettersOf, type Typed, typedOf } from "./spelling.js";

export const MAX_SEARCH_LENGTH = 200;
/** A shorter text that begins some word is being typed, and is not taken for a misspelling. */
const SHORTEST_DOUBTED = 5;
const MAX_NEAR = 200;

export interface Search extends ListOptions {
  text: string;
  language?: string | null;
  subtreeId?: number;
}

/** A way to find concepts, and where it puts them in the order. */
interface Way {
  finds: Sql;
  rank: Sql;
}

/**
 * First the concepts with the text as a name, a key or a notation; then those spelt almost so; then those with words
 * that start with the text's. If no word does, they are the concepts with the words of the closest name instead.
 */
export async function conceptsMatching(
  { reader, nameLists }: { reader: Reader; nameLists: NameLists },
  graph: Graph,
  search: Search,
): Promise<Listing<Concept>> {
  const among = (condition: Sql): Sql =>
    sql`concepts AS item WHERE item.graph_id = ${graph.id} AND ${inUse(search)} AND ${inSubtree(search)} AND (${condition})`;
  if (!search.text.trim()) return { from: among(sql`false`), order: [] };
  const typed = typedOf(checkedText(search.text, "text", MAX_SEARCH_LENGTH));
  const language = search.language ? canonicalLanguage(search.language, [graph.language]) : undefined;
  const isWanted = (name: ListedName): boolean => !language || isInLanguage(name, language, graph.language);
  const byWords = async (words: Typed): Promise<Way> =>
    language ? byListedWords(words, await nameLists.of(graph), isWanted) : byIndexedWords(words);

  const mayBeMistyped = typed.letters.length >= SHORTEST_DOUBTED;
  const asTyped = await byWords(typed);
  const [{ hasMatches, isName, coded }] = await reader.rows<{
    hasMatches: boolean;
    isName: boolean;
    coded: number[];
  }>(sql`
    WITH matches AS MATERIALIZED (SELECT item.names FROM ${among(asTyped.finds)})
    SELECT EXISTS (SELECT FROM matches) AS has_matches,
      EXISTS (SELECT FROM matches WHERE ${mayBeMistyped} AND ${foldName(typed.spaced)} = ANY(names)) AS is_name,
      ARRAY(${idsWithCode(graph, search.text)}) AS coded`);
  const ways: Way[] = [];
  if (coded.length > 0) ways.push(byCodes(coded));
  if (hasMatches) ways.push(asTyped);

  if (coded.length === 0 && !isName && (!hasMatches || mayBeMistyped)) {
    const near = [...(await nameLists.of(graph)).near(typed)].filter(isWanted);
    const isSpeltRight = hasMatches && near.some(({ spaced }) => spaced.startsWith(typed.spaced));
    const closest = isSpeltRight ? [] : closestFirst(near, typed).slice(0, MAX_NEAR);
    if (closest.length > 0) {
      // "applia" is more likely the start of "Appliances" than a slip for "Apples", so the best word match stays first.
      const bestMatch = sql`SELECT item.id FROM ${among(asTyped.finds)} ORDER BY ${asTyped.rank}, length(item.label), item.id LIMIT 1`;
      const leading = hasMatches ? await reader.rows<{ id: number }>(bestMatch) : [];
      ways.unshift(byOrder([...leading.map(({ id }) => id), ...closest.map(({ conceptId }) => conceptId)]));
    }
    if (!hasMatches && closest.length > 0) ways.push(await byWords(typedOf(closest[0].spaced)));
    else if (!hasMatches && !language) ways.push(byTrigrams(typed));
  }
  return {
    from: among(
      ways.length > 0
        ? join(
            ways.map(({ finds }) => sql`(${finds})`),
            " OR ",
          )
        : sql`false`,
    ),
    outline: CONCEPT_OUTLINE,
    order: [
      rankOf(ways),
      { value: sql`length(item.label)`, type: "int" },
      alphabetically(sql`item.label`, graph.language),
    ],
  };
}

/** The concepts that a model has ranked, in its order. */
export function conceptsInOrder(ids: readonly number[], search: Search): Listing<Concept> {
  return {
    from: sql`concepts AS item WHERE item.id = ANY(${ids}::int[]) AND ${inSubtree(search)}`,
    order: [{ value: sql`array_position(${ids}::int[], item.id)`, type: "int" }],
  };
}

/** A key or a notation is found as it is typed, or in all capitals, or in none. */
export function codeSpellings(text: string): string[] {
  const code = text.trim();
  return unique([code, code.toUpperCase(), code.toLowerCase()]);
}

function idsWithCode(graph: Graph, text: string): Sql {
  const codes = codeSpellings(text);
  return sql`
    SELECT id FROM concepts WHERE graph_id = ${graph.id} AND key = ANY(${codes}::text[])
    UNION ALL
    SELECT id FROM concepts WHERE graph_id = ${graph.id} AND texts @> '[{"kind": "NOTATION"}]' AND notations(texts) ?| ${codes}::text[]`;
}

function inSubtree({ subtreeId }: Search): Sql {
  return subtreeId ? sql`item.id IN (${idsBelow(sql`${subtreeId}::int`)})` : sql`true`;
}

/** Few edits first. People swap letters more readily than they hit wrong ones, and seldom miss the first letter. */
function closestFirst<Name extends ListedName & { edits: number }>(names: Name[], { letters }: Typed): Name[] {
  const sorted = (text: string): string => Array.from(text).sort().join("");
  const doubt = ({ spaced, edits, isSynonym }: Name): number =>
    edits +
    0.4 * Number(sorted(lettersOf(spaced)) !== sorted(letters)) +
    1.1 * Number(spaced[0] !== letters[0]) +
    0.1 * Number(isSynonym);
  return names.sort((a, b) => doubt(a) - doubt(b) || a.conceptId - b.conceptId);
}

/** They rank as whole names do. */
function byCodes(ids: readonly number[]): Way {
  return { finds: sql`item.id = ANY(${ids}::int[])`, rank: sql`0` };
}

/** In the order given, ahead of all that only share words. */
function byOrder(conceptIds: readonly number[]): Way {
  const ids = unique(conceptIds);
  return {
    finds: sql`item.id = ANY(${ids}::int[])`,
    rank: sql`array_position(${ids}::int[], item.id)::float8 / ${MAX_NEAR + 2}`,
  };
}

function byIndexedWords(typed: Typed): Way {
  const literal = (word: string): string => word.replaceAll(/[\\%_]/g, "\\$&");
  const finds = join(
    typed.words.map((word) => sql`item.words LIKE ${`% ${literal(word)}%`}`),
    " AND ",
  );
  return { finds, rank: rankByWords(typed) };
}

/** The index of words does not know their languages. */
function byListedWords(typed: Typed, list: NameList, isWanted: (name: ListedName) => boolean): Way {
  const ids: number[] = [];
  for (const name of list.all()) if (beginsWords(typed, name.spaced) && isWanted(name)) ids.push(name.conceptId);
  return { finds: sql`item.id = ANY(${ids}::int[])`, rank: rankByWords(typed) };
}

/** A whole name; the start of one; the words together; the words apart. */
function rankByWords({ spaced }: Typed): Sql {
  return sql`CASE
    WHEN ${foldName(spaced)} = ANY(item.names) THEN 0
    WHEN strpos(item.words, ${`\n ${spaced}`}) > 0 THEN 1
    WHEN strpos(item.words, ${` ${spaced}`}) > 0 THEN 2
    ELSE 3 END`;
}

/** For a slip in a word of a longer name. */
function byTrigrams({ spaced }: Typed): Way {
  return { finds: sql`${spaced} <% item.words`, rank: sql`2 - strict_word_similarity(${spaced}, item.words)` };
}

/** By the first way that finds the concept. The last need not be tested, since some way did. */
function rankOf(ways: readonly Way[]): SortKey {
  const rank = ways.reduceRight<Sql | undefined>(
    (otherwise, { finds, rank }) => (otherwise ? sql`CASE WHEN ${finds} THEN ${rank} ELSE ${otherwise} END` : rank),
    undefined,
  );
  return { value: sql`(${rank ?? sql`0`})::float8`, type: "float8" };
}
