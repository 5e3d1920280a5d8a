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

export interface Candidate extends Span {
  folded: string;
  startProbability: number;
  endProbability: number;
  spanProbability: number;
  /** The sum of the start and end probabilities. */
  confidence: number;
  isDisowned: boolean;
}

/** The spans worth judging, each phrase once, surest first. */
export function candidatesOf(passage: Passage, reader: Reader): Candidate[] {
  if (passage.units.length === 0) return [];
  const { prior } = passage;
  return reader.read(passage, (reading) => {
    const heads = reading.end.map((probability, index) => Math.max(probability, prior.end[index] / 4));
    const spans = [...surestSpans(reading), ...headedPhrases(passage, heads)];
    return describe(passage, reading, spans, reading.spanProbabilities(spans));
  });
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

function describe(
  passage: Passage,
  { start, end }: Pointer,
  spans: Span[],
  spanProbabilities: ArrayLike<number>,
): Candidate[] {
  const guesser = new Guesser(passage);
  const candidates = spans
    .map((span, index) => ({
      ...span,
      folded: foldSpan(passage, span),
      startProbability: start[span.first],
      endProbability: end[span.last],
      spanProbability: spanProbabilities[index],
      confidence: start[span.first] + end[span.last],
      isDisowned: guesser.isDisowned(span),
    }))
    .filter((span) => !passage.nameSpans.some((name) => contains(span, name)))
    .sort((a, b) => b.confidence - a.confidence);
  return distinctPhrases(candidates);
}
