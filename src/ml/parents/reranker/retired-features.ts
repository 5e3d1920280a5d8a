// A stored reranker may have been trained on features that are no longer computed. Its weights for each of those are
// handed to three features that predict it. A feature's mean would not do: the network leans on many that overlap.
import { unique } from "../../../common/collections.js";
import type { ParameterValues } from "../../tensor/parameters.js";
import { addInto, rowsOf } from "../../vectors.js";
import RETIRED from "./retired-features.json" with { type: "json" };

/** A linear regression, fitted on the open taxonomies that the usual weights are learnt from. */
interface StandIn {
  weights: Record<string, number>;
  /** The intercepts: of the feature, and of its gap to the best on the shortlist. */
  offset: number;
  gapOffset: number;
}

const STAND_INS: Partial<Record<string, StandIn>> = RETIRED;

/** A feature that is still computed stands for itself. */
const standInFor = (name: string): StandIn => STAND_INS[name] ?? { weights: { [name]: 1 }, offset: 0, gapOffset: 0 };

/** The features that a reranker reads today, if it was trained on these. */
export function currentNames(storedNames: readonly string[]): string[] {
  return unique(storedNames.flatMap((name) => Object.keys(standInFor(name).weights)));
}

/** Its weights, over those features. */
export function currentWeights(storedNames: readonly string[], stored: ParameterValues): ParameterValues {
  const names = currentNames(storedNames);
  const standIns = storedNames.map(standInFor);
  /** The rows of a layer are the features, and then their gaps. */
  const convert = (layer: Float32Array): Float32Array => {
    const width = layer.length / (2 * storedNames.length);
    const converted = new Float32Array(2 * names.length * width);
    const from = rowsOf(layer, width);
    const to = rowsOf(converted, width);
    standIns.forEach(({ weights }, row) => {
      for (const [name, weight] of Object.entries(weights)) {
        addInto(to[names.indexOf(name)], from[row], weight);
        addInto(to[names.length + names.indexOf(name)], from[storedNames.length + row], weight);
      }
    });
    return converted;
  };
  // The linear term needs no intercept, which would raise every anchor's logit alike.
  const bias = stored.bias.slice();
  const offsets = [...standIns.map(({ offset }) => offset), ...standIns.map(({ gapOffset }) => gapOffset)];
  rowsOf(stored.hidden, bias.length).forEach((row, index) => addInto(bias, row, offsets[index]));
  return { ...stored, linear: convert(stored.linear), hidden: convert(stored.hidden), bias };
}
