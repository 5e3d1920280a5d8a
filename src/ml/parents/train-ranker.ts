import { crc32 } from "node:zlib";
import { isDeepStrictEqual } from "node:util";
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
import { answersOf, holdOutLeaves, leavesOf, type Placement, placementFigures, placementOf } from "./evaluation.js";
import { ConceptIndex } from "./matcher/concept-index.js";
import type { Solved } from "./matcher/examples.js";
import { fitOwnNetwork, leaningsOf, OWN_WIDTH, placementsOf, weighTaxoExpan } from "./matcher/graph-fit.js";
import { type HiddenConcept, hiddenConcepts, solve } from "./matcher/hidden-concepts.js";
import { type GraphFit, MatcherNetwork } from "./matcher/matcher.js";
import { scalingFor, type UsualMatcher, usualMatcherFor } from "./matcher/usual-matcher.js";
import { ParentRanker } from "./serving/parent-ranker.js";
import { MIN_TRAINING_LEAVES, type RankerSettings } from "./settings.js";
import { rankerParts, readRanker, type StoredRanker } from "./stored-ranker.js";
import { AnchorIndex } from "./taxoexpan/anchor-index.js";
import type { TaxoExpan } from "./taxoexpan/taxoexpan.js";
import { trainTaxoExpan } from "./taxoexpan/train-taxoexpan.js";
import { type ConceptData, Taxonomy, type TaxonomyNode } from "./taxonomy/taxonomy.js";
import { type EncodedTerm, TermEncoder, type TermEncoding } from "./taxonomy/terms.js";

const VALIDATION_LEAVES = { share: 0.2, most: 500 };
const EVALUATION_LEAVES = { share: 0.2, most: 2000 };
const MAX_EXAMPLES = 8000;
const FIRST_FIT = { epochs: 6 };
const LATER_FIT = { epochs: 2, pace: 0.3 };
/** A large graph goes on from its last model, until this share of it differs from what that was first trained on. */
const CONTINUING = { leastConcepts: 1000, mostChanged: 0.05, reminders: 400 };
/** Where each step ends, as a share of the whole. */
const PROGRESS_AFTER = { encoding: 0.35, examples: 0.6, ownNetwork: 0.7, taxoExpan: 0.95 };

export interface RankerTraining {
  concepts: ConceptData[];
  /** Placements that people turned down. They are trained on as negatives. */
  rejected: { childId: number; parentId: number }[];
  /** Terms whose dismissal people approved. */
  dismissed: string[];
  encoding: TermEncoding;
  settings: RankerSettings;
  /** The version that serves. */
  previous?: TrainedModel<RankerSettings> | null;
}

export type Evaluation = { figures: Figures; thresholds: PrecisionAt[] };

type Context = TaskContext<TrainingCalls>;
type Report = (fraction: number, epoch?: TrainingProgress["epoch"]) => Promise<void>;

/** What the steps of a training share. */
interface Workshop extends RankerTraining {
  encoded: (ConceptData & EncodedTerm)[];
  index: ConceptIndex;
  usual: UsualMatcher;
  random: Random;
  /** A function that reports a fraction of one stage, as progress between `from` and `to`. */
  reporterFor: (stage: TrainingProgress["stage"], from: number, to: number) => Report;
}

type Trained = { ranker: StoredRanker; evaluation: Evaluation };

export async function trainParentRanker(
  training: RankerTraining,
  context: Context,
): Promise<TrainedModel<RankerSettings>> {
  const { concepts, encoding, settings } = training;
  if (leavesOf(concepts).length < MIN_TRAINING_LEAVES) {
    throw new Refusal("INVALID", `The graph is too small to train on: it needs ${MIN_TRAINING_LEAVES} placed leaves.`);
  }
  const reporterFor: Workshop["reporterFor"] = (stage, from, to) => (fraction, epoch) =>
    context.caller.report({ stage, progress: from + (to - from) * fraction, epoch });
  const { name: backend } = await startBackend();
  const terms = await TermEncoder.load(encoding, context);
  const encoded = await terms.concepts(concepts, reporterFor("encoding", 0, PROGRESS_AFTER.encoding));
  const index = new ConceptIndex(taxonomyOf(encoded, training));
  const workshop = {
    ...training,
    encoded,
    index,
    usual: usualMatcherFor(encoding),
    random: new Random(settings.seed),
    reporterFor,
  };
  const { ranker, evaluation } = (await trainOnChanges(workshop)) ?? (await trainFromScratch(workshop));
  const { figures: validation, thresholds } = evaluation;
  return {
    manifest: {
      formatVersion: FORMAT_VERSIONS.PARENT_RANKER,
      encoder: encoding.encoder,
      backend,
      settings,
      validation,
      thresholds,
    },
    parts: rankerParts(ranker),
  };
}

async function trainFromScratch(workshop: Workshop): Promise<Trained> {
  const { encoded, index, usual, settings, dismissed, random, reporterFor } = workshop;
  const { taxonomy } = index;
  const { kept, heldOut } = holdOutLeaves(encoded, VALIDATION_LEAVES, random);
  const nodesOf = (some: ConceptData[]): TaxonomyNode[] => some.flatMap(({ id }) => taxonomy.node(id) ?? []);
  const unseen = hiddenConcepts(nodesOf(heldOut), VALIDATION_LEAVES.most, random);
  const solved = await solve(
    [...unseen, ...(settings.reranker ? hiddenConcepts(nodesOf(kept), MAX_EXAMPLES, random) : [])],
    index,
    reporterFor("training", PROGRESS_AFTER.encoding, PROGRESS_AFTER.examples),
  );
  const own = settings.reranker
    ? new MatcherNetwork(scalingFor(settings.signals, usual), OWN_WIDTH, settings.seed)
    : undefined;
  const reportFit = reporterFor("training", PROGRESS_AFTER.examples, PROGRESS_AFTER.ownNetwork);
  if (own) await fitOwnNetwork(own, usual, solved.slice(unseen.length), FIRST_FIT, random, reportFit);
  const fit: GraphFit = { own, leanings: leaningsOf(usual, random.sample(solved, VALIDATION_LEAVES.most)) };

  const isAlone = !own;
  const scoredBy = (network: TaxoExpan): Promise<Solved[]> => withTaxoExpan(network, unseen, solved, index, isAlone);
  // Beside the matcher, an epoch is worth what it adds to that. So where it adds nothing, it soon stops.
  const gainOf = async (network: TaxoExpan): Promise<number> =>
    weighTaxoExpan(await scoredBy(network), usual, fit, false).gain;
  const { network } = await trainTaxoExpan(
    taxonomyOf(kept, workshop),
    heldOut,
    settings,
    reporterFor("training", PROGRESS_AFTER.ownNetwork, PROGRESS_AFTER.taxoExpan),
    isAlone ? undefined : gainOf,
  );
  const validation = await scoredBy(network);
  const { weight } = weighTaxoExpan(validation, usual, fit, isAlone);
  if (weight > 0) fit.taxoExpan = { weight, isAlone };
  const evaluation = evaluationOf(placementsOf(validation, usual, fit));

  // Now that they have been measured on, the held-out leaves are learnt from too.
  if (own)
    await fitOwnNetwork(own, usual, solved, LATER_FIT, random, reporterFor("calibrating", PROGRESS_AFTER.taxoExpan, 1));
  const adoption = await fitAdoption(await adoptionExamples(taxonomy, random));
  const fingerprints = Uint32Array.from(taxonomy.nodes, fingerprintOf);
  return { ranker: { fit, taxoExpan: fit.taxoExpan && network, adoption, dismissed, fingerprints }, evaluation };
}

/** Goes on from the previous version, whose figures it keeps. Undefined if there is none that is near enough. */
async function trainOnChanges(workshop: Workshop): Promise<Trained | undefined> {
  const { previous, index, usual, encoding, settings, dismissed, random, reporterFor } = workshop;
  const { nodes } = index.taxonomy;
  if (!previous || nodes.length < CONTINUING.leastConcepts || previous.manifest.encoder !== encoding.encoder) return;
  if (!settings.reranker || !isDeepStrictEqual(previous.manifest.settings, settings)) return;
  const ranker = readRanker(previous, usual, nodes[0].vector.length);
  const known = new Set(ranker.fingerprints);
  const changed = nodes.filter((node) => !known.has(fingerprintOf(node)));
  const goneCount = ranker.fingerprints.length - (nodes.length - changed.length);
  if (Math.max(changed.length, goneCount) > CONTINUING.mostChanged * nodes.length) return;

  // Some of the others come too, or the network would forget them.
  const hidden = [
    ...hiddenConcepts(changed, MAX_EXAMPLES, random),
    ...hiddenConcepts(nodes, CONTINUING.reminders, random),
  ];
  const solved = await solve(hidden, index, reporterFor("training", PROGRESS_AFTER.encoding, PROGRESS_AFTER.taxoExpan));
  const reportFit = reporterFor("calibrating", PROGRESS_AFTER.taxoExpan, 1);
  await fitOwnNetwork(ranker.fit.own as MatcherNetwork, usual, solved, LATER_FIT, random, reportFit);
  const { validation: figures, thresholds = [] } = previous.manifest;
  return { ranker: { ...ranker, dismissed }, evaluation: { figures, thresholds } };
}

/** The held-out concepts, with the network's scores. Alone, it also chooses their shortlists. */
async function withTaxoExpan(
  network: TaxoExpan,
  unseen: readonly HiddenConcept[],
  solved: readonly Solved[],
  index: ConceptIndex,
  isAlone: boolean,
): Promise<Solved[]> {
  const anchors = new AnchorIndex(index.taxonomy, network);
  const shortlisted = isAlone ? await solve(anchors.withLikeliest(unseen), index) : solved;
  const scored = unseen.map((query, place) => ({
    ...shortlisted[place],
    taxoExpanScores: anchors.scoresOf(query, shortlisted[place].anchors),
  }));
  anchors.dispose();
  return scored;
}

function taxonomyOf(concepts: (ConceptData & EncodedTerm)[], { rejected }: RankerTraining): Taxonomy {
  const taxonomy = new Taxonomy(concepts);
  for (const { childId, parentId } of rejected) taxonomy.reject(childId, parentId);
  return taxonomy;
}

function fingerprintOf({ label, definition, parents, rejected = [] }: TaxonomyNode): number {
  return crc32([label, definition, rejected.length, ...parents.map((parent) => parent.label).sort()].join("\n"));
}

function evaluationOf(placements: readonly Placement[]): Evaluation {
  return { figures: placementFigures(placements), thresholds: precisionCurve(answersOf(placements)) };
}

/** Trains without some of the leaves, and then places them as a query would. Nothing is chosen by these leaves. */
export async function evaluateParentRanker(training: RankerTraining, context: Context): Promise<Evaluation> {
  const { kept, heldOut } = holdOutLeaves(training.concepts, EVALUATION_LEAVES, new Random(training.settings.seed + 1));
  const model = await trainParentRanker({ ...training, concepts: kept, previous: null }, context);
  const ranker = await ParentRanker.load(model, training.encoding, context);
  await ranker.follow({ revision: 0, concepts: kept, removedIds: [] });
  const rankings = await ranker.rank(
    await ranker.terms.queries(heldOut.map(({ label, definition }) => ({ label, definition }))),
  );
  const parentsOf = ({ parentIds }: ConceptData): TaxonomyNode[] =>
    parentIds.flatMap((id) => ranker.taxonomy.node(id) ?? []);
  return evaluationOf(rankings.map((ranking, place) => placementOf(ranking, parentsOf(heldOut[place]))));
}
