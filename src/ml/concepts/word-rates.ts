// How often candidates were right, by their own words and their neighbours: what follows "is a" or "的" mostly is.
import type { Item, Span } from "./item.js";

/** A word that has not been seen counts as this many candidates, of which this many were right. */
const PRIOR = { seen: 5, right: 0.5 };
/** Finer rates would let a tree tell single words apart, and learn their luck. */
const STEPS = 10;

export type Slot = "phrase" | "before" | "first" | "last" | "after";

/** The rate of a candidate's word in one slot. */
export type RateOf = (item: Item, span: FoldedSpan, slot: Slot) => number;

/** By slot and word. */
export type WordCounts = [string, { seen: number; right: number }][];

type FoldedSpan = Span & { folded: string };

function wordsAround({ units }: Item, { first, last, folded }: FoldedSpan): Record<Slot, string> {
  const at = (index: number): string => (index >= 0 && index < units.length ? units[index].folded : "");
  return { phrase: folded, before: at(first - 1), first: at(first), last: at(last), after: at(last + 1) };
}

export function countWords(judged: readonly { item: Item; span: FoldedSpan; isRight: boolean }[]): WordCounts {
  const counts = new Map<string, { seen: number; right: number }>();
  for (const { item, span, isRight } of judged) {
    for (const [slot, word] of Object.entries(wordsAround(item, span))) {
      const { seen, right } = counts.get(`${slot} ${word}`) ?? { seen: 0, right: 0 };
      counts.set(`${slot} ${word}`, { seen: seen + 1, right: right + Number(isRight) });
    }
  }
  return [...counts];
}

export function ratesFrom(counts: WordCounts): RateOf {
  const byWord = new Map(counts);
  return (item, span, slot) => {
    const { seen = 0, right = 0 } = byWord.get(`${slot} ${wordsAround(item, span)[slot]}`) ?? {};
    // The share that was right, rounded to a step.
    return Math.round((STEPS * (right + PRIOR.right)) / (seen + PRIOR.seen)) / STEPS;
  };
}
