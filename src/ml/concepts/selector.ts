// What the selector of mrc-ce.ts can know of a candidate, and the features that we add to the paper's five.
import { phraseStarts, TAGS } from "../language/language.js";
import { contains, lengthOf } from "./item.js";
import { linkRate, type Tally } from "./link-rates.js";
import type { Candidate } from "./mrc-ce.js";
import type { Passage } from "./passage.js";
import type { RateOf } from "./word-rates.js";

/** What the graph knows of a phrase, apart from the entity at hand. */
export interface PhraseRecord {
  /** Entities that have it as a concept; at least 1 if it is a concept of the graph. */
  uses: number;
  rejections: number;
}

export type Lexicon = (folded: string) => PhraseRecord & Tally;

export interface SelectorInput {
  passage: Passage;
  /** Surest first. */
  candidates: readonly Candidate[];
  lexicon: Lexicon;
  rateOf: RateOf;
}

/** By name, each of one candidate: `span`. */
export type Features = Record<string, (subject: SelectorInput & { span: Candidate }) => number | boolean>;

/** The unit's tag as a number. Beyond either end of the text it is one that no tag has. */
function tagAt({ units }: Passage, index: number): number {
  return index < 0 || index >= units.length ? TAGS.length : TAGS.indexOf(units[index].tag);
}

export const EXTRA_FEATURES: Features = {
  spanProbability: ({ span }) => span.spanProbability,
  shareOfBestEnd: ({ span, candidates }) => {
    const bestEnd = Math.max(...candidates.map((other) => other.endProbability));
    return span.endProbability / (bestEnd || 1);
  },
  untrainedStart: ({ span, passage }) => passage.prior.start[span.first],
  untrainedEnd: ({ span, passage }) => passage.prior.end[span.last],
  uses: ({ span, lexicon }) => lexicon(span.folded).uses,
  rejections: ({ span, lexicon }) => lexicon(span.folded).rejections,
  /** The most uses of the phrase, or of a shorter one with the same head. */
  headUses: ({ span, candidates, lexicon }) => {
    const inside = candidates.filter((other) => other.last === span.last && contains(span, other));
    return Math.max(...inside.map(({ folded }) => lexicon(folded).uses));
  },
  length: ({ span }) => lengthOf(span),
  position: ({ span }) => span.first,
  /** 0 for the bare head, 1 with one more word, and so on; 99 if it is no noun phrase. */
  modifiers: ({ span, passage }) => (phraseStarts(passage.units, span.last).indexOf(span.first) + 100) % 100,
  isWholePhrase: ({ span, passage }) => phraseStarts(passage.units, span.last).at(-1) === span.first,
  /** 1 if it starts inside a word, 2 if it ends inside one, and 3 if both. */
  splitsWord: ({ span, passage: { units } }) =>
    Number(!units[span.first].startsWord) + 2 * Number(!units[span.last].endsWord),
  functionWords: ({ span, passage }) => {
    const units = passage.units.slice(span.first, span.last + 1);
    return units.filter(({ tag }) => tag === "FUNCTION" || tag === "PUNCTUATION").length;
  },
  isInName: ({ span, passage }) => passage.nameSpans.some((name) => contains(name, span)),
  tagBefore: ({ span, passage }) => tagAt(passage, span.first - 1),
  firstTag: ({ span, passage }) => tagAt(passage, span.first),
  lastTag: ({ span, passage }) => tagAt(passage, span.last),
  tagAfter: ({ span, passage }) => tagAt(passage, span.last + 1),
  guess: ({ span }) => span.guess,
  guessedHead: ({ span }) => span.guessedHead,
  linkRate: ({ span, lexicon }) => linkRate(lexicon(span.folded)),
  linkRateAndReader: ({ span, lexicon }) => linkRate(lexicon(span.folded)) * span.endProbability,
  headLinkRate: ({ span, candidates, lexicon }) => {
    const withSameHead = candidates.filter(({ last }) => last === span.last);
    return Math.max(...withSameHead.map(({ folded }) => linkRate(lexicon(folded))));
  },
  rank: ({ span, candidates }) => candidates.indexOf(span),
  /** How many heads are likelier than its own. */
  endRank: ({ span, candidates }) => {
    const withLikelierHead = candidates.filter((other) => other.endProbability > span.endProbability);
    return new Set(withLikelierHead.map(({ last }) => last)).size;
  },
  rivalsAtHead: ({ span, candidates }) =>
    candidates.filter((other) => other.last === span.last && other.confidence > span.confidence).length,
  /** How often its head stands in the text. */
  repeats: ({ span, passage: { units } }) => units.filter(({ folded }) => folded === units[span.last].folded).length,
  words: ({ span, passage }) => passage.words.filter((word) => contains(span, word)).length,
  textLength: ({ passage }) => passage.units.length,
  rateOfPhrase: ({ span, passage, rateOf }) => rateOf(passage, span, "phrase"),
  rateOfWordBefore: ({ span, passage, rateOf }) => rateOf(passage, span, "before"),
  rateOfFirstWord: ({ span, passage, rateOf }) => rateOf(passage, span, "first"),
  rateOfLastWord: ({ span, passage, rateOf }) => rateOf(passage, span, "last"),
  rateOfWordAfter: ({ span, passage, rateOf }) => rateOf(passage, span, "after"),
};
