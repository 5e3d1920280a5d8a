import pLimit from "p-limit";
import { unique } from "../../common/collections.js";
import { canonicalLanguage } from "../../common/languages.js";
import { PRINTABLE_ASCII } from "../../common/names.js";
import { type Ordering, type PagedList, unsortedList } from "../../common/paging.js";
import { writtenForm } from "../../common/search-forms.js";
import { checkedText } from "../../common/text.js";
import { sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import { giveWay } from "../../processes/turns.js";
import type { Concept } from "../concepts.js";
import { comparerOf } from "../reading/ordering.js";
import type { Taxonomy } from "../reading/taxonomy.js";
import { hasLaterPart } from "./compounds.js";
import type { Name } from "./name-index.js";
import { candidateSpace, type Scope, type SearchSpace, wholeSpace } from "./search-space.js";
import { beginsWords, isInLanguage, lettersOf, readingsOf, type Typed, typedOf } from "./spelling.js";

export const MAX_SEARCH_LENGTH = 200;
/** A shorter text that begins some word is being typed, and is not taken for a misspelling. */
const SHORTEST_DOUBTED = 5;
/** A shorter word is within two slips of too many others. */
const SHORTEST_CORRECTED = 4;
/** How many of the names that are spelt almost as typed are ranked. */
const MAX_NEAR = 200;
/** What makes a name less likely to be the one that was meant, beside its edits, which count 1 each. */
const PENALTY = { otherLetters: 0.4, otherFirstLetter: 1.1, synonym: 0.1 };
/** Lower comes first. */
const RANK = { wholeName: 0, startOfName: 1, wordsTogether: 2, wordsApart: 3, inCompound: 4, nearSpelling: 5 };
/** Within a rank, the names that only fold like the text come after those that are spelt so. */
const ONLY_FOLDED = 0.5;

export interface Search extends Scope {
  text: string;
  language?: string | null;
}

type Ranks = Map<Concept, number>;

/** A query can hold many searches. They take turns, so that other requests get theirs. */
const inTurn = pLimit(1);

/** Best first. */
export async function conceptsMatching(taxonomy: Taxonomy, search: Search): Promise<PagedList<Concept>> {
  const { graph, snapshot } = taxonomy;
  if (!search.text.trim()) return rankedList(new Map(), graph.language);
  const readings = readingsOf(checkedText(search.text, "text", MAX_SEARCH_LENGTH));
  const codes = codeSpellings(search.text);
  const language = search.language ? canonicalLanguage(search.language, [graph.language]) : undefined;
  const isWanted = language ? (name: Name) => isInLanguage(name, language, graph.language) : undefined;
  const space = snapshot ? wholeSpace(snapshot, search) : await candidateSpace(taxonomy, readings, codes, search);
  return inTurn(async () => {
    await giveWay();
    return rankedList(new Matcher(space, isWanted, writtenForm(search.text)).ranksFor(readings, codes), graph.language);
  });
}

/** The concepts that a model has ranked, in its order. */
export function conceptsInOrder(ids: readonly number[]): Listing<Concept> {
  return {
    from: sql`concepts AS item WHERE item.id = ANY(${ids}::int[])`,
    order: [{ value: sql`array_position(${ids}::int[], item.id)`, type: "int" }],
  };
}

/** A key or a notation is found as it is typed, or in all capitals, or in none. */
export function codeSpellings(text: string): string[] {
  const code = text.trim();
  return unique([code, code.toUpperCase(), code.toLowerCase()]);
}

function rankedList(ranks: Ranks, language: string): PagedList<Concept> {
  const ordering: Ordering<Concept> = {
    types: ["float8", "int", "text", "int"],
    valuesOf: (concept) => [ranks.get(concept) ?? 0, concept.label.length, concept.label, concept.id],
    compareTexts: comparerOf(language),
  };
  return unsortedList([...ranks.keys()], ordering);
}

class Matcher {
  constructor(
    private readonly space: SearchSpace,
    /** Set if only the names in one language count. */
    private readonly isWanted: ((name: Name) => boolean) | undefined,
    /** The text with its accents. */
    private readonly written: string,
  ) {}

  /**
   * First the concepts with the text as a name, a key or a notation; then those with words that start with the text's;
   * then those with compounds that have them; then those spelt almost so.
   * If no word starts so, the concepts with the words that were likeliest meant come last.
   */
  ranksFor(readings: readonly Typed[], codes: readonly string[]): Ranks {
    const { space } = this;
    const [typed, ...others] = readings;
    const asTyped = this.#byWords(typed);
    for (const [concept, rank] of others.flatMap((other) => [...this.#byWords(other)]))
      asTyped.set(concept, Math.min(rank, asTyped.get(concept) ?? rank));
    const coded = codes
      .flatMap((code) => [space.conceptByKey(code) ?? [], space.names.withNotation(code)].flat())
      .filter((concept) => space.admits(concept));
    for (const concept of coded) asTyped.set(concept, RANK.wholeName);
    const isCertain = [...asTyped.values()].some((rank) => rank < RANK.startOfName);
    if (isCertain || (asTyped.size > 0 && typed.letters.length < SHORTEST_DOUBTED)) return asTyped;

    const near = space.names
      .near(typed)
      .filter((name) => space.admits(name.concept) && (this.isWanted?.(name) ?? true));
    if (asTyped.size > 0 && near.some(({ spaced }) => spaced.startsWith(typed.spaced))) return asTyped;
    const closest = closestFirst(near, typed).slice(0, MAX_NEAR);
    if (closest.length === 0) return asTyped.size > 0 ? asTyped : this.#byWords(this.#corrected(typed));

    const nearConcepts = unique(closest.map(({ concept }) => concept));
    const ranks: Ranks = new Map(nearConcepts.map((concept, index) => [concept, RANK.nearSpelling + index]));
    if (asTyped.size > 0) return new Map([...ranks, ...asTyped]);
    for (const [concept, rank] of this.#byWords(typedOf(closest[0].spaced)))
      if (!ranks.has(concept)) ranks.set(concept, RANK.nearSpelling + MAX_NEAR + rank);
    return ranks;
  }

  #byWords(typed: Typed): Ranks {
    const { space, isWanted } = this;
    const longest = typed.words.reduce((best, word) => (word.length > best.length ? word : best));
    const ranks: Ranks = new Map();
    const concepts = space.names.withWordStart(longest);
    for (const concept of space.names.withLaterPart(longest)) concepts.add(concept);
    const hasAccents = !PRINTABLE_ASCII.test(this.written);
    for (const concept of concepts) {
      if (!space.admits(concept)) continue;
      const all = space.names.namesOf(concept);
      const names = isWanted ? all.filter(isWanted) : all;
      const rank = rankOf(names, typed);
      if (rank === undefined) continue;
      // The start of a word that is typed without accents says nothing about them.
      const isOnlyFolded = (hasAccents || rank === RANK.wholeName) && !this.#isSpeltSo(names, rank);
      ranks.set(concept, rank + (isOnlyFolded ? ONLY_FOLDED : 0));
    }
    return ranks;
  }

  #isSpeltSo(names: readonly Name[], rank: number): boolean {
    const written = names.map(({ value }) => writtenForm(value));
    if (rank === RANK.wholeName) return written.includes(this.written);
    return this.written.split(" ").every((word) => written.some((name) => name.includes(word)));
  }

  /** For a slip in a word of a longer name. */
  #corrected(typed: Typed): Typed {
    const { names } = this.space;
    const isDoubted = (word: string): boolean =>
      word.length >= SHORTEST_CORRECTED && names.withWordStart(word).size === 0;
    return typedOf(typed.words.map((word) => (isDoubted(word) ? (names.nearestWord(word) ?? word) : word)).join(" "));
  }
}

/** The words may be spread over the concept's names. */
function rankOf(all: readonly Name[], typed: Typed): number | undefined {
  const { spaced, words } = typed;
  const names = all.map((name) => name.spaced);
  const joined = names.join(" ");
  if (!beginsWords(typed, joined)) {
    const compounds = all.flatMap((name) => (name.mayBeCompound ? name.spaced.split(" ") : []));
    const isFound = (word: string): boolean =>
      ` ${joined}`.includes(` ${word}`) || compounds.some((compound) => hasLaterPart(compound, word));
    return words.every(isFound) ? RANK.inCompound : undefined;
  }
  if (names.includes(spaced)) return RANK.wholeName;
  if (names.some((name) => name.startsWith(spaced))) return RANK.startOfName;
  return names.some((name) => name.includes(` ${spaced}`)) ? RANK.wordsTogether : RANK.wordsApart;
}

/** Few edits first. People swap letters more readily than they hit wrong ones, and seldom miss the first letter. */
function closestFirst(names: (Name & { edits: number })[], { letters }: Typed): Name[] {
  const sorted = (text: string): string => Array.from(text).sort().join("");
  const penaltyOf = ({ spaced, edits, isSynonym }: Name & { edits: number }): number =>
    edits +
    PENALTY.otherLetters * Number(sorted(lettersOf(spaced)) !== sorted(letters)) +
    PENALTY.otherFirstLetter * Number(spaced[0] !== letters[0]) +
    PENALTY.synonym * Number(isSynonym);
  return names.sort((a, b) => penaltyOf(a) - penaltyOf(b) || a.concept.id - b.concept.id);
}
