// The orders of concepts in memory. They match those of `concept-lists.ts`, so a cursor from either serves both.
import { LRUCache } from "lru-cache";
import { bestText } from "../../common/concept-texts.js";
import { fitOf } from "../../common/languages.js";
import type { Ordering } from "../../common/paging.js";
import { sortText } from "../collation.js";
import type { Concept } from "../concepts.js";

/** The position of a sibling that a manual order leaves out: the largest integer of Postgres, so that it comes last. */
export const UNORDERED = 2 ** 31 - 1;

const MAX_CACHED_LANGUAGES = 200;

const comparers = new LRUCache<string, Intl.Collator["compare"]>({
  max: MAX_CACHED_LANGUAGES,
  memoMethod(language) {
    const { compare } = new Intl.Collator(language, { numeric: true });
    return (a, b) => (a === b ? 0 : compare(a, b) || Buffer.compare(Buffer.from(a), Buffer.from(b)));
  },
});

/** Orders text as the language does, with numbers in numeric order. Ties, as of "7" and "07", go by bytes, as in Postgres. */
export function comparerOf(language: string): Intl.Collator["compare"] {
  return comparers.memo(language);
}

/** For a reader of the wanted languages, best first. With none, it is the label in the graph's language. */
export function labelIn(concept: Concept, wanted: readonly string[], graphLanguage: string): string {
  if (wanted.length === 0) return concept.label;
  return bestText(concept.texts, "PREFERRED_LABEL", [...wanted, graphLanguage])?.value ?? concept.label;
}

export function labelOrdering(language: string): Ordering<Concept> {
  return {
    types: ["text", "int"],
    valuesOf: ({ label, id }) => [sortText(label), id],
    compareTexts: comparerOf(language),
  };
}

/** First the manual order, then the labels. The alphabet is that of the first wanted language that a sibling has. */
export function siblingOrdering(
  siblings: readonly Concept[],
  orderedKeys: readonly string[],
  wanted: readonly string[],
  graphLanguage: string,
): Ordering<Concept> {
  const hasLabelIn = ({ texts }: Concept, tag: string): boolean =>
    texts.some(({ kind, language }) => kind === "PREFERRED_LABEL" && fitOf(language ?? graphLanguage, tag) > 0);
  const alphabet = wanted.find((tag) => siblings.some((sibling) => hasLabelIn(sibling, tag))) ?? graphLanguage;
  const positions = new Map(orderedKeys.map((key, index) => [key, index + 1]));
  return {
    types: ["int", "text", "int"],
    valuesOf: (concept) => [
      positions.get(concept.key) ?? UNORDERED,
      sortText(labelIn(concept, wanted, graphLanguage)),
      concept.id,
    ],
    compareTexts: comparerOf(alphabet),
  };
}
