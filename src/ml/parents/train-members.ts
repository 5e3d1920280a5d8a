// Fitting a ranker's ensemble to leaves that are hidden and looked for again.
import { range, sum } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import { crossCalibrated, fitCalibration, UNCORRECTED } from "../probability/calibration.js";
import type { Random } from "../random.js";
import { topIndices } from "../vectors.js";
import { type Candidates, candidatesFor, type CandidateSource } from "./candidates.js";
import { answersOf, type Placement, placementOf } from "./evaluation.js";
import { Reranker, type RerankingExample } from "./reranker/reranker.js";
import { type Member, scoreParents } from "./scoring.js";
import { queryFor } from "./taxonomy/query.js";
import type { TaxonomyNode } from "./taxonomy/taxonomy.js";

const FOLDS = 4;
const MAX_REJECTED = 8;
const SEED_BOUND = 2 ** 31;
/** The weights that are tried for TaxoExpan's score: from 0 to 0.6, in steps of 0.05. */
const NETWORK_WEIGHTS = range(13).map((step) => step / 20);
/** In nats: what a weight of 1 must gain over the held-out leaves to be worth having. */
const NETWORK_WEIGHT_PENALTY = 20;

export type Example = Candidates & RerankingExample & { leaf: TaxonomyNode };

export interface Ensemble {
  members: Member[];
  /** Each leaf, as placed by a member that did not train on it, under a calibration that did not see it. */
  placements: Placement[];
}

/** The shortlist's other anchors are hard negatives, as are the parents that people rejected. */
export function* examplesOf(leaves: readonly TaxonomyNode[], source: CandidateSource): Generator<Example> {
  const queries = leaves.map((leaf) => ({
    ...queryFor(leaf),
    forced: leaf.rejected?.filter((node) => node !== leaf).slice(0, MAX_REJECTED),
  }));
  let place = 0;
  for (const candidates of candidatesFor(queries, source)) {
    const leaf = leaves[place++];
    const right = range(candidates.anchors.length).filter((row) => leaf.parents.includes(candidates.anchors[row]));
    yield { ...candidates, leaf, right };
  }
}

/**
 * Each reranker leaves out one fold, and is calibrated on it. The first fold is the leaves that TaxoExpan did not train
 * on, so the first member alone can add its score: on any other fold the network would be trusted too much.
 */
export async function trainRerankers(
  { unseen, others }: { unseen: readonly Example[]; others: readonly Example[] },
  featureCount: number,
  random: Random,
  report: (fraction: number) => Promise<void>,
): Promise<Ensemble> {
  const otherFolds = range(FOLDS - 1).map((fold) => others.filter((_, index) => index % (FOLDS - 1) === fold));
  const folds = [unseen, ...otherFolds];
  const ensemble: Ensemble = { members: [], placements: [] };
  for (const [index, fold] of folds.entries()) {
    const reranker = new Reranker(featureCount, random.below(SEED_BOUND));
    const training = folds.filter((other) => other !== fold).flat();
    await reranker.fit(training, random, (fraction) => report((index + fraction) / FOLDS));
    const networkWeight = fold === unseen ? bestNetworkWeight(reranker, fold) : 0;
    const { members, placements } = await calibrate({ reranker, networkWeight }, fold);
    ensemble.members.push(...members);
    ensemble.placements.push(...placements);
  }
  return ensemble;
}

/** An ensemble of one. Its scorer must not have trained on the examples. */
export async function calibrate(scorer: Omit<Member, "calibration">, unseen: readonly Example[]): Promise<Ensemble> {
  const placements = await mapInTurns(unseen, (example) =>
    placementOf(scoreParents([{ ...scorer, calibration: UNCORRECTED }], example), example.leaf.parents),
  );
  const answers = answersOf(placements);
  const confidences = crossCalibrated(answers);
  return {
    members: [{ ...scorer, calibration: fitCalibration(answers) }],
    placements: placements.map((placement, index) => ({ ...placement, confidence: confidences[index] })),
  };
}

/** The weight under which the right parents are likeliest. */
function bestNetworkWeight(reranker: Reranker, unseen: readonly Example[]): number {
  const shortlisted = unseen.filter(({ right }) => right.length > 0);
  const likelihoods = NETWORK_WEIGHTS.map((networkWeight) => {
    const member = { reranker, networkWeight, calibration: UNCORRECTED };
    const logs = shortlisted.map((example) => {
      const ranking = scoreParents([member], example);
      // Adding any score sharpens the probabilities. They are flattened again, so that no weight is chosen just for that.
      const flattened = ranking.map(({ confidence }) => confidence ** (1 / (1 + networkWeight / 2)));
      const onRight = flattened.filter((_, place) => example.leaf.parents.includes(ranking[place].anchor));
      return Math.log(sum(onRight) / sum(flattened));
    });
    return sum(logs) - NETWORK_WEIGHT_PENALTY * networkWeight ** 2;
  });
  return NETWORK_WEIGHTS[topIndices(likelihoods, 1)[0]];
}
