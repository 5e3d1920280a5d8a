import { Refusal } from "../../common/refusal.js";
import { SentenceEncoder } from "../encoder/sentence-encoder.js";
import { TextVectors } from "../encoder/text-vectors.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import { type TrainedModel, type TrainingCalls, weightParts } from "../trained-model.js";
import { holdOutLeaves, leavesOf } from "./evaluation.js";
import { MIN_TRAINING_LEAVES, type TaxoExpanSettings } from "./settings.js";
import { type ConceptData, Taxonomy } from "./taxonomy.js";
import { encodeTerms } from "./terms.js";
import { trainTaxoExpan } from "./train-taxoexpan.js";

const FORMAT_VERSION = 1;
const VALIDATION_LEAVES = { share: 0.2, most: 1000 };
const ENCODING_SHARE = 0.2;

export interface RankerTraining {
  concepts: ConceptData[];
  /** Placements that people turned down. They are trained on as negatives. */
  rejected: { childId: number; parentId: number }[];
  encoder: string;
  settings: TaxoExpanSettings;
}

export async function trainParentRanker(
  { concepts, rejected, encoder, settings }: RankerTraining,
  context: TaskContext<TrainingCalls>,
): Promise<TrainedModel<TaxoExpanSettings>> {
  if (leavesOf(concepts).length < MIN_TRAINING_LEAVES) {
    throw new Refusal("INVALID", `The graph is too small to train on: it needs ${MIN_TRAINING_LEAVES} placed leaves.`);
  }
  const { caller } = context;
  const backend = await startBackend();
  const vectors = new TextVectors(await SentenceEncoder.load(encoder, context));
  const encoded = await encodeTerms(concepts, (texts) =>
    vectors.remember(texts, (fraction) => caller.report({ stage: "encoding", progress: ENCODING_SHARE * fraction })),
  );
  const { kept, heldOut } = holdOutLeaves(encoded, VALIDATION_LEAVES, new Random(settings.seed));
  const taxonomy = new Taxonomy(kept);
  for (const { childId, parentId } of rejected) taxonomy.reject(childId, parentId);
  const { network, validation } = await trainTaxoExpan(taxonomy, heldOut, settings, (fraction, epoch) =>
    caller.report({ stage: "training", progress: ENCODING_SHARE + (1 - ENCODING_SHARE) * fraction, epoch }),
  );
  return {
    manifest: { formatVersion: FORMAT_VERSION, encoder, backend, settings, validation },
    parts: { ...vectors.toParts(), ...weightParts("taxoexpan", network.parameters.values()) },
  };
}
