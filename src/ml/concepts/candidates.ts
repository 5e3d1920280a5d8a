import { phraseStarts } from "../language/language.js";
import { topIndices } from "../vectors.js";
import { contains, distinctPhrases, foldSpan, type Span } from "./item.js";
import type { Passage, Pointer } from "./passage.js";
import type { Reader } from "./reader.js";
import { Guesser } from "./untrained/guess.js";

const KEPT_SPANS = 20;
const MAX_SPAN_UNITS = 30;
const HEADS = 8;
const LEAST_HEAD_PROBABILITY = 0.02;
const PHRASES_PER_HEAD = 7;
const LEAST_GUESS = 0.1;

export interface Candidate extends Span {
  folded: string;
  startProbability: number;
  endProbability: number;
  spanProbability: number;
  /** The sum of the start and end probabilities. */
  confidence: number;
  /** What the untrained extractor makes of the phrase, and of its head. */
  guess: number;
  guessedHead: number;
  isDisowned: boolean;
}

/** The spans worth judging, each phrase once, surest first. `labelled` are those that name concepts of the graph. */
export function candidatesOf(passage: Passage, reader: Reader, labelled: readonly Span[] = []): Candidate[] {
  if (passage.units.length === 0) return [];
  const guesser = new Guesser(passage);
  const guesses = guesser.fromDescription(passage.answers);
  const guessOf = new Map(guesses.map((guess) => [guess.folded, guess]));
  const likely = guesses.filter(({ score }) => score >= LEAST_GUESS).map(({ first, last }) => ({ first, last }));

  const candidates = reader.read(passage, (reading) => {
    const { start, end } = reading;
    const heads = end.map((probability, index) => Math.max(probability, passage.prior.end[index] / 4));
    const spans = [...surestSpans(reading), ...headedPhrases(passage, heads), ...likely, ...labelled];
    const spanProbabilities = reading.spanProbabilities(spans);
    return spans.map((span, index) => {
      const folded = foldSpan(passage, span);
      return {
        ...span,
        folded,
        startProbability: start[span.first],
        endProbability: end[span.last],
        spanProbability: spanProbabilities[index],
        confidence: start[span.first] + end[span.last],
        guess: guessOf.get(folded)?.score ?? 0,
        guessedHead: guessOf.get(folded)?.endProbability ?? 0,
        isDisowned: guesser.isDisowned(span),
      };
    });
  });
  return distinctPhrases(
    candidates
      .filter((span) => !passage.nameSpans.some((name) => contains(span, name)))
      .sort((a, b) => b.confidence - a.confidence),
  );
}

function surestSpans({ start, end }: Pointer): Span[] {
  const lasts = topIndices(end, KEPT_SPANS);
  const spans = topIndices(start, KEPT_SPANS).flatMap((first) =>
    lasts.filter((last) => last >= first && last < first + MAX_SPAN_UNITS).map((last) => ({ first, last })),
  );
  const confidences = spans.map(({ first, last }) => start[first] + end[last]);
  return [{ first: lasts[0], last: lasts[0] }, ...topIndices(confidences, KEPT_SPANS).map((index) => spans[index])];
}

/** The noun phrases that end at a likely head: the fine concepts that a graph's labels lack. */
function headedPhrases({ units }: Passage, endProbabilities: Float32Array): Span[] {
  return topIndices(endProbabilities, HEADS)
    .filter((last) => endProbabilities[last] >= LEAST_HEAD_PROBABILITY)
    .flatMap((last) =>
      phraseStarts(units, last)
        .slice(0, PHRASES_PER_HEAD)
        .map((first) => ({ first, last })),
    )
    .filter(({ first, last }) => last < first + MAX_SPAN_UNITS);
}
