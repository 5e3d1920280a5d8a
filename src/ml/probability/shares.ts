// How common each explanation is in a batch, by expectation-maximisation (Saerens, Latinne and Decaestecker, 2002).
import { sum } from "../../common/collections.js";

/** More items than this would take longer and tell no more. */
const MAX_ITEMS = 10_000;
const MAX_STEPS = 200;
const NEGLIGIBLE_CHANGE = 1e-6;

/** A number for each explanation of an item. */
export type ByCause<Cause extends string> = Record<Cause, number>;

/** Bayes' rule. The likelihoods of one item may all be scaled by any factor. */
export function posteriorOf<Cause extends string>(likelihoods: ByCause<Cause>, shares: ByCause<Cause>): ByCause<Cause> {
  return normalised(mapCauses(shares, (share, cause) => share * likelihoods[cause]));
}

/** The shares that best explain the items. The `usual` ones count as `usualWeight` items, so a short batch stays near them. */
export function estimateShares<Cause extends string>(
  items: readonly ByCause<Cause>[],
  usual: ByCause<Cause>,
  usualWeight: number,
): ByCause<Cause> {
  const causes = Object.keys(usual) as Cause[];
  const stride = Math.ceil(items.length / MAX_ITEMS);
  const sample = items.filter((_, index) => index % stride === 0);
  let shares = usual;
  for (let step = 0; step < MAX_STEPS; step++) {
    const previous = shares;
    const counts = mapCauses(usual, (share) => (usualWeight / Math.max(1, stride)) * share);
    for (const likelihoods of sample) {
      const total = causes.reduce((sum, cause) => sum + previous[cause] * likelihoods[cause], 0);
      for (const cause of causes) counts[cause] += (previous[cause] * likelihoods[cause]) / total;
    }
    shares = normalised(counts);
    if (causes.every((cause) => Math.abs(shares[cause] - previous[cause]) < NEGLIGIBLE_CHANGE)) break;
  }
  return shares;
}

function normalised<Cause extends string>(values: ByCause<Cause>): ByCause<Cause> {
  const total = sum(Object.values(values));
  return mapCauses(values, (value) => value / total);
}

function mapCauses<Cause extends string>(
  values: ByCause<Cause>,
  compute: (value: number, cause: Cause) => number,
): ByCause<Cause> {
  const causes = Object.keys(values) as Cause[];
  return Object.fromEntries(causes.map((cause) => [cause, compute(values[cause], cause)])) as ByCause<Cause>;
}
