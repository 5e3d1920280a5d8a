import { Refusal } from "../../common/refusal.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import {
  type Figures,
  jsonPart,
  type PrecisionAt,
  type TrainedModel,
  type TrainingCalls,
  type TrainingProgress,
  weightParts,
} from "../trained-model.js";
import { AnchorIndex } from "./taxoexpan/anchor-index.js";
import { calibrated, fitCalibration, precisionCurve } from "../probability/calibration.js";
import { answersOf, holdOutLeaves, leavesOf, type Placement, placementFigures } from "./evaluation.js";
import { featureNames } from "./reranker/features.js";
import { ParentRanker } from "./serving/parent-ranker.js";
import { fitRegression } from "./reranker/parent-regression.js";
import { MIN_TRAINING_LEAVES, type RankerSettings } from "./settings.js";
import { Signals } from "./reranker/signals.js";
import { stackParts } from "./reranker/stacked-ranker.js";
import type { TaxoExpan } from "./taxoexpan/taxoexpan.js";
import { type ConceptData, Taxonomy, type TaxonomyNode } from "./taxonomy/taxonomy.js";
import { type EncodedTerm, TermEncoder } from "./taxonomy/terms.js";
import { type Example, exampleOf, trainStack } from "./reranker/train-stack.js";
import { trainTaxoExpan } from "./taxoexpan/train-taxoexpan.js";

const FORMAT_VERSION = 1;
const VALIDATION_LEAVES = { share: 0.2, most: 1000 };
const EVALUATION_LEAVES = { share: 0.2, most: 2000 };
const RERANKING_LEAVES = 12_000;
/** With fewer held-out leaves than this, the reranker's other leaves help to calibrate and to validate. */
const ENOUGH_TO_CALIBRATE = 500;
const RANKS_EVALUATED = 100;
/** Where each step ends, as a share of the whole. */
const DONE = { encoding: 0.3, network: 0.7 };

export interface RankerTraining {
  concepts: ConceptData[];
  /** Placements that people turned down. They are trained on as negatives. */
  rejected: { childId: number; parentId: number }[];
  encoder: string;
  settings: RankerSettings;
}

export type Evaluation = { figures: Figures; thresholds: PrecisionAt[] };

type Stacked = Pick<TrainedModel, "parts"> & { placements: Placement[] };
type Context = TaskContext<TrainingCalls>;

export async function trainParentRanker(
  training: RankerTraining,
  context: Context,
): Promise<TrainedModel<RankerSettings>> {
  const { concepts, encoder, settings } = training;
  if (leavesOf(concepts).length < MIN_TRAINING_LEAVES) {
    throw new Refusal("INVALID", `The graph is too small to train on: it needs ${MIN_TRAINING_LEAVES} placed leaves.`);
  }
  const during =
    (stage: TrainingProgress["stage"], from: number, to: number) =>
    (fraction: number, epoch?: TrainingProgress["epoch"]) =>
      context.caller.report({ stage, progress: from + (to - from) * fraction, epoch });
  const backend = await startBackend();
  const terms = await TermEncoder.load({ encoder, ...settings }, context);
  const encoded = await terms.encode(concepts, "remember", during("encoding", 0, DONE.encoding));
  const taxonomyOf = (placed: (ConceptData & EncodedTerm)[]): Taxonomy => {
    const taxonomy = new Taxonomy(placed);
    for (const { childId, parentId } of training.rejected) taxonomy.reject(childId, parentId);
    return taxonomy;
  };

  const random = new Random(settings.seed);
  const { kept, heldOut } = holdOutLeaves(encoded, VALIDATION_LEAVES, random);
  const trained = await trainTaxoExpan(
    taxonomyOf(kept),
    heldOut,
    settings,
    during("training", DONE.encoding, settings.reranker ? DONE.network : 1),
  );
  let stacked: Stacked = { parts: {}, placements: trained.placements };
  if (settings.reranker) {
    const taxonomy = taxonomyOf(encoded);
    const unseen = new Set(heldOut.map(({ id }) => taxonomy.node(id) as TaxonomyNode));
    stacked = await stackOn(
      taxonomy,
      trained.network,
      unseen,
      settings,
      random,
      during("calibrating", DONE.network, 1),
    );
  }

  const { placements } = stacked;
  const calibration = fitCalibration(answersOf(placements));
  const validated = placements.map((placement) => ({
    ...placement,
    confidence: calibrated(placement.confidence, calibration),
  }));
  return {
    manifest: {
      formatVersion: FORMAT_VERSION,
      encoder,
      backend,
      settings,
      validation: placementFigures(validated),
      thresholds: precisionCurve(answersOf(validated)),
    },
    parts: {
      ...terms.toParts(),
      ...weightParts("taxoexpan", trained.network.parameters.values()),
      ...stacked.parts,
      calibration: jsonPart(calibration),
    },
  };
}

async function stackOn(
  taxonomy: Taxonomy,
  network: TaxoExpan,
  heldOut: ReadonlySet<TaxonomyNode>,
  settings: RankerSettings,
  random: Random,
  report: (fraction: number) => Promise<void>,
): Promise<Stacked> {
  const regression = await fitRegression(taxonomy.nodes, () => report(0));
  const [signals, names] = [new Signals(taxonomy, regression), featureNames(settings.signals)];
  const others = taxonomy.nodes.filter(
    (node) => node.children.length === 0 && node.parents.length > 0 && !heldOut.has(node),
  );
  const leaves = [...heldOut, ...random.sample(others, RERANKING_LEAVES - heldOut.size)];
  const examples: Example[] = [];
  for (const leaf of leaves)
    if (examples.push(exampleOf(leaf, signals, names)) % 50 === 0) await report(examples.length / leaves.length / 2);
  signals.dispose();
  const index = new AnchorIndex(taxonomy, network);
  const { stack, placements } = await trainStack(examples, names, { index, heldOut }, random, (fraction) =>
    report((1 + fraction) / 2),
  );
  return {
    parts: { ...stackParts(stack), ...weightParts("regression", regression) },
    placements:
      heldOut.size < ENOUGH_TO_CALIBRATE ? placements : placements.filter(({ leaf }) => leaf && heldOut.has(leaf)),
  };
}

/** Trains without some of the leaves, and then places them as a query would. Nothing is chosen by these leaves. */
export async function evaluateParentRanker(training: RankerTraining, context: Context): Promise<Evaluation> {
  const { kept, heldOut } = holdOutLeaves(training.concepts, EVALUATION_LEAVES, new Random(training.settings.seed + 1));
  const ranker = await ParentRanker.load(
    await trainParentRanker({ ...training, concepts: kept }, context),
    training.encoder,
    context,
  );
  await ranker.follow({ revision: 0, concepts: kept, removedIds: [] });
  const rankings = await ranker.rank(
    heldOut.map(({ label, definition }) => ({ label, definition, rejectedIds: [] })),
    RANKS_EVALUATED,
  );
  const nodeOf = (id: number): TaxonomyNode => ranker.taxonomy.node(id) as TaxonomyNode;
  const placements = rankings.map((ranking, index) => ({
    parents: heldOut[index].parentIds.map(nodeOf),
    first: nodeOf(ranking[0].parentId),
    rank: ranking.findIndex(({ parentId }) => heldOut[index].parentIds.includes(parentId)) + 1 || Infinity,
    confidence: ranking[0].confidence,
  }));
  return { figures: placementFigures(placements), thresholds: precisionCurve(answersOf(placements)) };
}
