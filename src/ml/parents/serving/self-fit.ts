// What a ranker fits for itself, in a few seconds, where no training has stored it.
import { mapInTurns } from "../../../processes/turns.js";
import { Random } from "../../random.js";
import type { CandidateSource } from "../candidates.js";
import { Reranker } from "../reranker/reranker.js";
import USUAL_RERANKER from "../reranker/usual-weights.json" with { type: "json" };
import type { Member } from "../scoring.js";
import { isPlacedLeaf, type Taxonomy } from "../taxonomy/taxonomy.js";
import { calibrate, examplesOf } from "../train-members.js";

const CALIBRATING_LEAVES = 300;
/** In log odds: how much lower an untrained ranker's confidences are set than its calibration says. */
const CAUTION = 0.2;
/** A fit is made again once the graph has grown or shrunk by this factor. */
const DRIFT = 1.2;

/** Keeps a fit while the taxonomy stays about the size that it was made for. */
export function whileSimilar<Fit>(taxonomy: Taxonomy, fit: () => Fit): () => Fit {
  let last: { size: number; fit: Fit } | undefined;
  return () => {
    const { size } = taxonomy;
    if (!last || size > DRIFT * last.size || DRIFT * size < last.size) last = { size, fit: fit() };
    return last.fit;
  };
}

/** The reranker that ships, for graphs that have none of their own. It was learnt from other taxonomies. */
export function usualReranker(): { reranker: Reranker; featureNames: string[] } {
  const { featureNames, weights } = USUAL_RERANKER;
  return { reranker: Reranker.from(featureNames.length, weights), featureNames };
}

/** The usual reranker has seen none of the graph's leaves, so any can calibrate it. It is set to err low, more so with few. */
export async function untrainedMembers(
  reranker: Reranker,
  taxonomy: Taxonomy,
  source: CandidateSource,
): Promise<Member[]> {
  const leaves = new Random(1).sample(taxonomy.nodes.filter(isPlacedLeaf), CALIBRATING_LEAVES);
  const examples = await mapInTurns(examplesOf(leaves, source), (example) => example);
  const [member] = (await calibrate({ reranker, networkWeight: 0 }, examples)).members;
  const { slope, offset } = member.calibration;
  const aboutTheStandardError = 3 / Math.sqrt(4 + leaves.length);
  return [{ ...member, calibration: { slope, offset: offset - CAUTION - aboutTheStandardError } }];
}
