// MRC-CE's second stage: the features from which a random forest learns what people accept.
import { range } from "../../common/collections.js";
import { phraseStarts, TAGS } from "../language/language.js";
import type { Candidate } from "./candidates.js";
import { contains } from "./item.js";
import { linkRate, type Tally } from "./link-rates.js";
import type { Passage } from "./passage.js";
import type { ExtractorSettings } from "./settings.js";
import type { RateOf } from "./word-rates.js";

/** What the graph knows of a phrase, apart from the entity at hand. */
export interface PhraseRecord {
  /** Entities that have it as a concept; at least 1 if it is a concept of the graph. */
  uses: number;
  rejections: number;
}

export type Lexicon = (folded: string) => PhraseRecord & Tally;

interface Subject {
  span: Candidate;
  passage: Passage;
  /** Surest first. */
  all: readonly Candidate[];
  lexicon: Lexicon;
  rateOf: RateOf;
}

type Features = Record<string, (subject: Subject) => number | boolean>;

const PAPER: Features = {
  confidence: ({ span }) => span.confidence,
  startProbability: ({ span }) => span.startProbability,
  endProbability: ({ span }) => span.endProbability,
  isKnownConcept: ({ span, lexicon }) => lexicon(span.folded).uses > 0,
  containsCandidate: ({ span, all }) => all.some((other) => other !== span && contains(span, other)),
};

function tagAt({ units }: Passage, index: number): number {
  return index < 0 || index >= units.length ? TAGS.length : TAGS.indexOf(units[index].tag);
}

const EXTENDED: Features = {
  ...PAPER,
  spanProbability: ({ span }) => span.spanProbability,
  shareOfBestEnd: ({ span, all }) => span.endProbability / (Math.max(...all.map((other) => other.endProbability)) || 1),
  untrainedStart: ({ span, passage }) => passage.prior.start[span.first],
  untrainedEnd: ({ span, passage }) => passage.prior.end[span.last],
  uses: ({ span, lexicon }) => lexicon(span.folded).uses,
  rejections: ({ span, lexicon }) => lexicon(span.folded).rejections,
  headUses: ({ span, all, lexicon }) =>
    Math.max(
      ...all
        .filter((other) => other.last === span.last && contains(span, other))
        .map(({ folded }) => lexicon(folded).uses),
    ),
  length: ({ span }) => span.last - span.first + 1,
  position: ({ span }) => span.first,
  /** 0 for the bare head, 1 with one more word, and so on; 99 if it is no noun phrase. */
  modifiers: ({ span, passage }) => (phraseStarts(passage.units, span.last).indexOf(span.first) + 100) % 100,
  isWholePhrase: ({ span, passage }) => phraseStarts(passage.units, span.last).at(-1) === span.first,
  splitsWord: ({ span, passage: { units } }) =>
    Number(!units[span.first].startsWord) + 2 * Number(!units[span.last].endsWord),
  functionWords: ({ span, passage }) =>
    range(span.last - span.first + 1).filter(
      (offset) => tagAt(passage, span.first + offset) >= TAGS.indexOf("FUNCTION"),
    ).length,
  isInName: ({ span, passage }) => passage.nameSpans.some((name) => contains(name, span)),
  tagBefore: ({ span, passage }) => tagAt(passage, span.first - 1),
  firstTag: ({ span, passage }) => tagAt(passage, span.first),
  lastTag: ({ span, passage }) => tagAt(passage, span.last),
  tagAfter: ({ span, passage }) => tagAt(passage, span.last + 1),
  guess: ({ span }) => span.guess,
  guessedHead: ({ span }) => span.guessedHead,
  linkRate: ({ span, lexicon }) => linkRate(lexicon(span.folded)),
  linkRateAndReader: ({ span, lexicon }) => linkRate(lexicon(span.folded)) * span.endProbability,
  headLinkRate: ({ span, all, lexicon }) =>
    Math.max(...all.filter(({ last }) => last === span.last).map(({ folded }) => linkRate(lexicon(folded)))),
  rank: ({ span, all }) => all.indexOf(span),
  endRank: ({ span, all }) =>
    new Set(all.filter((other) => other.endProbability > span.endProbability).map(({ last }) => last)).size,
  rivalsAtHead: ({ span, all }) =>
    all.filter((other) => other.last === span.last && other.confidence > span.confidence).length,
  repeats: ({ span, passage: { units } }) => units.filter(({ folded }) => folded === units[span.last].folded).length,
  words: ({ span, passage }) => passage.words.filter((word) => contains(span, word)).length,
  textLength: ({ passage }) => passage.units.length,
  rateOfPhrase: ({ span, passage, rateOf }) => rateOf(passage, span, "phrase"),
  rateOfWordBefore: ({ span, passage, rateOf }) => rateOf(passage, span, "before"),
  rateOfFirstWord: ({ span, passage, rateOf }) => rateOf(passage, span, "first"),
  rateOfLastWord: ({ span, passage, rateOf }) => rateOf(passage, span, "last"),
  rateOfWordAfter: ({ span, passage, rateOf }) => rateOf(passage, span, "after"),
};

export function featureNames(set: ExtractorSettings["selectorFeatures"]): string[] {
  return Object.keys({ PAPER, EXTENDED }[set]);
}

/** By name, so that a stored forest keeps its features when others are added. */
export function featuresOf(names: readonly string[], setting: Omit<Subject, "span">): number[][] {
  const subjects = setting.all.map((span) => ({ ...setting, span }));
  return subjects.map((subject) => names.map((name) => Number(EXTENDED[name](subject))));
}
