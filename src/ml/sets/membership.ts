// From a grown core of a set to every candidate's probability of belonging to it.
import { mean } from "../../common/collections.js";
import { sigmoid } from "../probability/calibration.js";
import { scoreOption } from "../probability/choice-model.js";
import type { GrownSet } from "./cgexpan.js";
import { neighbourhoodsOf } from "./neighbours.js";
import { FULL_LIKENESS, type Shortlist } from "./shortlist.js";

/** How many members CGExpan adds before the rest are ranked. More would let a narrow class drift. */
export const CORE_SIZE = 10;
/** The top of a list is the mean score of this many. */
const LEADERS = 5;
/** The shortlist beyond this share of it is taken for near misses. */
const MISSES_FROM = 1 / 4;

/** scripts/learn-expansion.js learns them. */
export interface MembershipWeights {
  /** Of the resemblances to the seeds. */
  likeness: number[];
  /** Of `Evidence.features`. */
  ranking: number[];
  /** Of `Standing.features`. */
  confidence: number[];
}

/** What a candidate is ranked by. */
export interface Evidence {
  place: number;
  features: number[];
}

/** Where a candidate stands in the ranking, which gives its probability. */
export interface Standing {
  place: number;
  features: number[];
}

/**
 * Each candidate's resemblances to the seeds, to the core, and to the near misses that end the shortlist. What those
 * share with the seeds is only the broad class, so setting it against the rest leaves the narrow one.
 */
export async function evidenceOf(
  shortlist: Shortlist,
  { added, eligible, fit }: GrownSet,
  likenessWeights: readonly number[],
): Promise<Evidence[]> {
  const { pool, seeds, places } = shortlist;
  const neighbourhoods = await neighbourhoodsOf(shortlist, likenessWeights);
  const isLowerCase = (place: number): boolean => !/\p{Lu}/u.test(pool.candidates[place].name);
  const core = added.slice(0, CORE_SIZE);
  const toCoreWithout = (place?: number): ((place: number) => number[]) =>
    pool.resemblanceTo([...seeds, ...core.filter((member) => member !== place)]);
  const toSeeds = pool.resemblanceTo(seeds);
  const toCore = toCoreWithout();
  const toMisses = pool.resemblanceTo(places.slice(Math.floor(places.length * MISSES_FROM)));
  const usualFit = fit ? mean(places.map(fit)) : 0;
  return eligible.map((place) => {
    // A member of the core must not be compared with itself.
    const toRestOfCore = core.includes(place) ? toCoreWithout(place) : toCore;
    const shareWithSameCase = mean(seeds.map((seed) => Number(isLowerCase(seed) === isLowerCase(place))));
    const classFit = fit ? fit(place) - usualFit : 0;
    return {
      place,
      features: [
        ...toSeeds(place),
        ...toRestOfCore(place),
        ...toMisses(place),
        ...(neighbourhoods.get(place) ?? []),
        shareWithSameCase,
        classFit,
      ],
    };
  });
}

/** The best first. A score only ranks, so each is measured from the top of the list and from its lower half. */
export function standingsOf(
  shortlist: Shortlist,
  evidence: readonly Evidence[],
  weights: readonly number[],
): Standing[] {
  const scored = evidence
    .map(({ place, features }) => ({
      place,
      score: scoreOption(weights, features) - FULL_LIKENESS * shortlist.repulsion(place),
    }))
    .sort((a, b) => b.score - a.score);
  const scores = scored.map(({ score }) => score);
  const top = mean(scores.slice(0, LEADERS));
  const lowerHalf = mean(scores.slice(Math.floor(scores.length / 2)));
  const { pool, seeds } = shortlist;
  const mentionedShare = mean(seeds.map((seed) => (pool.candidates[seed].mentions ? 1 : 0)));
  return scored.map(({ place, score }, rank) => ({
    place,
    // The 1 is for the bias.
    features: [1, score - top, score - lowerHalf, Math.log1p(rank), Math.log1p(scores.length), mentionedShare],
  }));
}

export function probabilityOf({ features }: Standing, weights: readonly number[]): number {
  return sigmoid(scoreOption(weights, features));
}
