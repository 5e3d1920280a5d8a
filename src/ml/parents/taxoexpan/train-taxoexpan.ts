import * as tf from "@tensorflow/tfjs-core";
import { mean } from "../../../common/collections.js";
import { Random } from "../../random.js";
import { dropout, type ParameterValues } from "../../tensor/parameters.js";
import { matrix } from "../../tensor/values.js";
import type { Figures, TrainingProgress } from "../../trained-model.js";
import { logSumExp, topIndices } from "../../vectors.js";
import { AnchorIndex, type AnchorScorer } from "./anchor-index.js";
import { placementFigures, rankOf } from "../evaluation.js";
import { type TrainingBatch, trainingBatches } from "./self-supervision.js";
import type { TaxoExpanSettings } from "../settings.js";
import { infoNce, TaxoExpan } from "./taxoexpan.js";
import type { ConceptData, Taxonomy } from "../taxonomy/taxonomy.js";
import type { EncodedTerm } from "../taxonomy/terms.js";

const DROPOUT = 0.1;

type Leaf = ConceptData & EncodedTerm;
type Outcome = { epoch: number; validation: Figures; merit: number; weights: ParameterValues };

export function trainOnBatch(
  network: TaxoExpan,
  optimiser: tf.Optimizer,
  batch: TrainingBatch,
  random: Random,
): number {
  return network.parameters.descend(optimiser, () => {
    const keys = network.keys(batch.egonets, dropout(DROPOUT, random));
    const queries = matrix(batch.queries.map(({ vector }) => vector));
    return infoNce(network.match(keys, queries), batch);
  });
}

/** Trains on the taxonomy's edges, and keeps the epoch of most merit: by default, the one that places the held-out leaves best. */
export async function trainTaxoExpan(
  taxonomy: Taxonomy,
  heldOut: readonly Leaf[],
  settings: TaxoExpanSettings,
  report: (fraction: number, epoch?: TrainingProgress["epoch"]) => Promise<void>,
  meritOf?: (network: TaxoExpan) => Promise<number>,
): Promise<{ network: TaxoExpan; validation: Figures }> {
  const random = new Random(settings.seed);
  const network = new TaxoExpan(heldOut[0].vector.length, settings);
  const optimiser = tf.train.adam(settings.learningRate);
  const outcomeAfter = async (epoch: number): Promise<Outcome> => {
    const validation = validate(network, taxonomy, heldOut);
    return {
      epoch,
      validation,
      merit: (await meritOf?.(network)) ?? validation.mrr,
      weights: network.parameters.values(),
    };
  };
  let best = await outcomeAfter(0);

  for (let epoch = 1; epoch <= Math.min(settings.maxEpochs, best.epoch + settings.patience); epoch++) {
    const losses: number[] = [];
    for (const batch of trainingBatches(taxonomy, settings.negatives, random)) {
      losses.push(trainOnBatch(network, optimiser, batch, random));
      await report((epoch - 1) / settings.maxEpochs);
    }
    const outcome = await outcomeAfter(epoch);
    if (outcome.merit > best.merit) best = outcome;
    await report(epoch / settings.maxEpochs, { epoch, loss: mean(losses), validation: outcome.validation });
  }
  optimiser.dispose();
  network.parameters.assign(best.weights);
  return { network, validation: best.validation };
}

function validate(scorer: AnchorScorer, taxonomy: Taxonomy, heldOut: readonly Leaf[]): Figures {
  const index = new AnchorIndex(taxonomy, scorer);
  const placements = Array.from(index.scores(heldOut), (scores, leaf) => {
    const parents = heldOut[leaf].parentIds.flatMap((id) => taxonomy.node(id) ?? []);
    const [first] = topIndices(scores, 1);
    const parentSlots = parents.map(({ slot }) => slot);
    const confidence = Math.exp(scores[first] - logSumExp(scores));
    return { parents, first: taxonomy.nodes[first], rank: rankOf(scores, parentSlots), confidence };
  });
  index.dispose();
  return placementFigures(placements);
}
