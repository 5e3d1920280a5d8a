import { Refusal } from "../../common/refusal.js";
import { precisionCurve } from "../probability/calibration.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import {
  FORMAT_VERSIONS,
  type Figures,
  type PrecisionAt,
  type TrainedModel,
  type TrainingCalls,
  type TrainingProgress,
} from "../trained-model.js";
import { adoptionExamples, fitAdoption } from "./adoption/adoption-model.js";
import { answersOf, holdOutLeaves, leavesOf, placementFigures, placementOf } from "./evaluation.js";
import { type IntakeDecisions, intakeExamples } from "./intake/examples.js";
import { NameIndex } from "./intake/name-index.js";
import { trainIntake } from "./intake/train-intake.js";
import { featureNames } from "./reranker/features.js";
import { fitRegression } from "./reranker/parent-regression.js";
import { Signals } from "./reranker/signals.js";
import { ParentRanker } from "./serving/parent-ranker.js";
import { MIN_TRAINING_LEAVES, type RankerSettings } from "./settings.js";
import { rankerParts, type StoredRanker } from "./stored-ranker.js";
import { AnchorIndex } from "./taxoexpan/anchor-index.js";
import { trainTaxoExpan } from "./taxoexpan/train-taxoexpan.js";
import { type ConceptData, isPlacedLeaf, Taxonomy, type TaxonomyNode } from "./taxonomy/taxonomy.js";
import { type EncodedTerm, TermEncoder } from "./taxonomy/terms.js";
import { calibrate, type Ensemble, type Example, examplesOf, trainRerankers } from "./train-members.js";

const VALIDATION_LEAVES = { share: 0.2, most: 1000 };
const EVALUATION_LEAVES = { share: 0.2, most: 2000 };
const RERANKING_LEAVES = 12_000;
const EXAMPLES_PER_REPORT = 50;
/** Where each step ends, as a share of the whole. */
const PROGRESS_AFTER = { encoding: 0.3, network: 0.7 };

export interface RankerTraining {
  concepts: ConceptData[];
  /** Placements that people turned down. They are trained on as negatives. */
  rejected: { childId: number; parentId: number }[];
  decisions: IntakeDecisions;
  encoder: string;
  settings: RankerSettings;
}

export type Evaluation = { figures: Figures; thresholds: PrecisionAt[] };

type Context = TaskContext<TrainingCalls>;

export async function trainParentRanker(
  training: RankerTraining,
  context: Context,
): Promise<TrainedModel<RankerSettings>> {
  const { concepts, encoder, settings } = training;
  if (leavesOf(concepts).length < MIN_TRAINING_LEAVES) {
    throw new Refusal("INVALID", `The graph is too small to train on: it needs ${MIN_TRAINING_LEAVES} placed leaves.`);
  }
  /** A function that reports a fraction of one stage, as progress between `from` and `to`. */
  const reporterFor =
    (stage: TrainingProgress["stage"], from: number, to: number) =>
    (fraction: number, epoch?: TrainingProgress["epoch"]) =>
      context.caller.report({ stage, progress: from + (to - from) * fraction, epoch });
  const { name: backend } = await startBackend();
  const terms = await TermEncoder.load({ encoder, ...settings }, context);
  const encoded = await terms.encode(concepts, "remember", reporterFor("encoding", 0, PROGRESS_AFTER.encoding));
  const taxonomyOf = (placed: (ConceptData & EncodedTerm)[]): Taxonomy => {
    const taxonomy = new Taxonomy(placed);
    for (const { childId, parentId } of training.rejected) taxonomy.reject(childId, parentId);
    return taxonomy;
  };

  const random = new Random(settings.seed);
  const { kept, heldOut } = holdOutLeaves(encoded, VALIDATION_LEAVES, random);
  const { network } = await trainTaxoExpan(
    taxonomyOf(kept),
    heldOut,
    settings,
    reporterFor("training", PROGRESS_AFTER.encoding, settings.reranker ? PROGRESS_AFTER.network : 1),
  );
  const taxonomy = taxonomyOf(encoded);
  const index = new AnchorIndex(taxonomy, network);
  const unseen = heldOut.map(({ id }) => taxonomy.node(id) as TaxonomyNode);
  const { placements, ...ensemble } = settings.reranker
    ? await trainRerankersOver(index, unseen, settings, random, reporterFor("calibrating", PROGRESS_AFTER.network, 1))
    : await calibrate({ networkWeight: 1 }, [...examplesOf(unseen, { index })]);
  index.dispose();

  const names = new NameIndex(taxonomy, terms.quick);
  await names.update(concepts);
  const { decisions } = training;
  const intake = await trainIntake(await intakeExamples(names, decisions, random), decisions.dismissed);
  const adoption = await fitAdoption(await adoptionExamples(taxonomy, random));
  return {
    manifest: {
      formatVersion: FORMAT_VERSIONS.PARENT_RANKER,
      encoder,
      backend,
      settings,
      validation: placementFigures(placements),
      thresholds: precisionCurve(answersOf(placements)),
    },
    parts: { ...terms.toParts(), ...rankerParts({ network, ...ensemble, intake, adoption }) },
  };
}

/** Trains rerankers over the network of the index. `unseen` are the leaves that it did not train on. */
async function trainRerankersOver(
  index: AnchorIndex,
  unseen: readonly TaxonomyNode[],
  settings: RankerSettings,
  random: Random,
  report: (fraction: number) => Promise<void>,
): Promise<Ensemble & Pick<StoredRanker, "reranking">> {
  const { taxonomy } = index;
  const regression = await fitRegression(taxonomy.nodes, () => report(0));
  const reranking = { featureNames: featureNames(settings.signals), regression };
  const signals = new Signals(taxonomy, regression);
  const heldOut = new Set(unseen);
  const others = taxonomy.nodes.filter((node) => isPlacedLeaf(node) && !heldOut.has(node));
  const leaves = [...unseen, ...random.sample(others, RERANKING_LEAVES - unseen.length)];
  const examples: Example[] = [];
  for (const example of examplesOf(leaves, { index, reranking: { ...reranking, signals } })) {
    examples.push(example);
    if (examples.length % EXAMPLES_PER_REPORT === 0) await report(examples.length / leaves.length / 2);
  }
  signals.dispose();
  const ensemble = await trainRerankers(
    { unseen: examples.slice(0, unseen.length), others: examples.slice(unseen.length) },
    reranking.featureNames.length,
    random,
    (fraction) => report((1 + fraction) / 2),
  );
  return { ...ensemble, reranking };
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
  const rankings = await ranker.rank(heldOut.map(({ label, definition }) => ({ label, definition, rejectedIds: [] })));
  const placements = rankings.map((ranking, index) =>
    placementOf(
      ranking,
      heldOut[index].parentIds.flatMap((id) => ranker.taxonomy.node(id) ?? []),
    ),
  );
  return { figures: placementFigures(placements), thresholds: precisionCurve(answersOf(placements)) };
}
