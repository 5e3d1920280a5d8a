// How many of a set of answers can be wrong, given a random sample of a ranked list.
//
// Go down the list's wrong answers. Whether each was drawn is pure chance, whatever the model did, so a long run of them
// with few drawn is unlikely. That limits the wrong answers in every top part of the list at once, and with it those in
// any set at all, even one that was chosen after the sample (Blanchard, Neuvial and Roquain, 2020).
import { sum } from "../../common/collections.js";

/** The chance that a bound is too high. */
const RISK = 0.05;

export interface Sample {
  /** The ids of the answers that it was drawn from, in an order that was fixed before it was drawn. */
  ranked: readonly number[];
  drawn: readonly number[];
  /** In how many goes it was drawn. */
  draws: number;
}

/** By id, whether a person found the answer right. */
export type Verdicts = ReadonlyMap<number, boolean>;

/** By the id of each answer that a sample was drawn from: the densest such sample, which speaks for it. */
export function samplesById<S extends Sample>(samples: readonly S[]): Map<number, S> {
  const density = ({ drawn, ranked }: S): number => drawn.length / ranked.length;
  const densestLast = samples.toSorted((a, b) => density(a) - density(b));
  return new Map(densestLast.flatMap((sample) => sample.ranked.map((id) => [id, sample] as const)));
}

/**
 * For the first of some undecided answers, the first two, and so on: the share that is right is at least this. All the
 * figures hold together. An answer that no sample speaks for counts as wrong.
 */
export function leastPrecisions(
  ids: readonly number[],
  sampleOf: ReadonlyMap<number, Sample>,
  verdicts: Verdicts,
): number[] {
  const samples = [...new Set(ids.flatMap((id) => sampleOf.get(id) ?? []))];
  // Each draw is one more chance of a lucky sample.
  const risk = RISK / sum(samples.map(({ draws }) => draws));
  const counters = new Map(samples.map((sample) => [sample, rightCounter(sample, verdicts, risk)]));
  let right = 0;
  return ids.map((id, index) => {
    const sample = sampleOf.get(id);
    right += (sample && counters.get(sample)?.(id)) ?? 0;
    return right / (index + 1);
  });
}

/** Takes answers one at a time, and says by how much each raises the number that must be right. */
function rightCounter({ ranked, drawn }: Sample, verdicts: Verdicts, risk: number): (id: number) => number {
  // The list is cut at each drawn answer that is not known to be right, so skipping the hard ones gains nothing.
  const misses = new Set(drawn.filter((id) => verdicts.get(id) !== true));
  // For the top part that ends at each cut: how many of the answers taken from it must be right.
  const rightInTop = mostWrong(ranked.length, drawn.length, misses.size, risk).map((wrong) => -wrong);
  const addFrom = (cut: number): void => {
    for (let top = cut; top < rightInTop.length; top++) rightInTop[top]++;
  };
  const cutOf = new Map<number, number>();
  let cut = 0;
  for (const id of ranked) {
    if (misses.has(id)) cut++;
    cutOf.set(id, cut);
    // A wrong answer that has been found is not among the undecided.
    if (verdicts.get(id) === false) addFrom(cut);
  }

  let right = 0;
  let taken = 0;
  return (id) => {
    addFrom(cutOf.get(id) as number);
    const before = right;
    right = Math.min(++taken, Math.max(0, ...rightInTop));
    return right - before;
  };
}

/**
 * For 0, 1, 2 … `misses` wrong answers drawn from a top part: the most that it can hold. The first limit may take half of
 * the risk, the first two 2/3, the first three 3/4, and so on.
 */
function mostWrong(population: number, size: number, misses: number, risk: number): number[] {
  const limits: number[] = [];
  // The chance that so many of the wrong answers so far were drawn, and that no limit has been broken.
  const chances = new Float64Array(misses + 1);
  chances[0] = 1;
  let spent = 0;
  for (let wrong = 0; wrong < population && limits.length <= misses; wrong++) {
    const chanceOfDraw = (found: number): number => Math.min(1, (size - found) / (population - wrong));
    for (let found = misses; found >= limits.length; found--) {
      const fromFewer = found > limits.length ? chances[found - 1] * chanceOfDraw(found - 1) : 0;
      chances[found] = chances[found] * (1 - chanceOfDraw(found)) + fromFewer;
    }
    const found = limits.length;
    if (spent + chances[found] > (risk * (found + 1)) / (found + 2)) continue;
    spent += chances[found];
    limits.push(wrong);
  }
  while (limits.length <= misses) limits.push(population);
  return limits;
}
