// The weights that ship. scripts/learn-tagging.js learns them.
import type { WeightsName } from "../classes/untrained/shipped-weights.js";
import ENGLISH from "./english-weights.json" with { type: "json" };
import MULTILINGUAL from "./multilingual-weights.json" with { type: "json" };
import { STANDING, TAG_SIGNALS, type TagWeights } from "./scoring.js";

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
  const { untrained, usual } = { english: ENGLISH, multilingual: MULTILINGUAL }[name];
  return { untrained: fromNames(untrained), usual: fromNames(usual) };
}
