// A trained ranker, as it is stored. It holds no vectors, and nothing of the usual network.
import {
  bufferOf,
  bytesOf,
  jsonPart,
  readJsonPart,
  readWeightParts,
  type TrainedModel,
  weightParts,
} from "../trained-model.js";
import type { AdoptionWeights } from "./adoption/adoption-model.js";
import { OWN_WIDTH } from "./matcher/graph-fit.js";
import { type GraphFit, MatcherNetwork } from "./matcher/matcher.js";
import { scalingFor, type UsualMatcher } from "./matcher/usual-matcher.js";
import type { RankerSettings } from "./settings.js";
import { TaxoExpan } from "./taxoexpan/taxoexpan.js";

export interface StoredRanker {
  fit: GraphFit;
  /** Absent if its score has no weight. */
  taxoExpan?: TaxoExpan;
  adoption: AdoptionWeights;
  /** Terms whose dismissal people approved. */
  dismissed: string[];
  /** Of the concepts as they were at the last training from scratch. */
  fingerprints: Uint32Array;
}

type JsonPart = Pick<StoredRanker, "adoption" | "dismissed"> & { fit: Omit<GraphFit, "own"> };

export function rankerParts({
  fit: { own, ...fit },
  taxoExpan,
  adoption,
  dismissed,
  fingerprints,
}: StoredRanker): TrainedModel["parts"] {
  return {
    matcher: jsonPart({ fit, adoption, dismissed } satisfies JsonPart),
    fingerprints: bytesOf(fingerprints),
    ...weightParts("own", own?.parameters.values() ?? {}),
    ...weightParts("taxoexpan", taxoExpan?.parameters.values() ?? {}),
  };
}

export function readRanker(
  { manifest: { settings }, parts }: TrainedModel<RankerSettings>,
  usual: UsualMatcher,
  width: number,
): StoredRanker {
  const { fit, ...rest } = readJsonPart(parts.matcher) as JsonPart;
  const own = settings.reranker ? new MatcherNetwork(scalingFor(settings.signals, usual), OWN_WIDTH) : undefined;
  own?.parameters.assign(readWeightParts("own", parts));
  const taxoExpan = fit.taxoExpan && new TaxoExpan(width, settings);
  taxoExpan?.parameters.assign(readWeightParts("taxoexpan", parts));
  return { ...rest, fit: { ...fit, own }, taxoExpan, fingerprints: new Uint32Array(bufferOf(parts.fingerprints)) };
}
