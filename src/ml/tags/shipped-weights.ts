// The weights that ship. scripts/learn-tagging.js learns them.
import type { WeightsName } from "../classes/untrained/shipped-weights.js";
import ENGLISH from "./english-weights.json" with { type: "json" };
import MULTILINGUAL from "./multilingual-weights.json" with { type: "json" };
import { STANDING, TAG_SIGNALS, type TagWeights } from "./scoring.js";

/** Training starts from so much of the untrained answer, and from these weights for what examples add to it. */
const TRUST_BESIDE_EXAMPLES = 0.3;
const FROM_EXAMPLES = {
  ngrams: 2,
  ngramShare: 2,
  exampleMean: 9,
  whitenedProfile: 7,
  centredName: 6,
  branchShare: 2,
  hasExamples: -0.5,
  closestRejected: -5,
  constant: -4,
};

/** `untrained` answers before any training, and `usual` is where a training starts. */
export type ShippedTagWeights = Record<"untrained" | "usual", TagWeights>;

/** A feature that is not named has no weight. */
export function fromNames({ contest, standing }: Record<keyof TagWeights, Record<string, number>>): TagWeights {
  return {
    contest: [...TAG_SIGNALS, "constant"].map((name) => contest[name] ?? 0),
    standing: STANDING.map((name) => standing[name] ?? 0),
  };
}

export function shippedTagWeights(name: WeightsName): ShippedTagWeights {
  const shipped = { english: ENGLISH, multilingual: MULTILINGUAL }[name];
  const untrained = fromNames(shipped);
  const added = fromNames({ contest: FROM_EXAMPLES, standing: {} }).contest;
  const contest = untrained.contest.map((weight, column) => TRUST_BESIDE_EXAMPLES * weight + added[column]);
  return { untrained, usual: { ...untrained, contest } };
}
