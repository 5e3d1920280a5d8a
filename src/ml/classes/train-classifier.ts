import { chunks } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { remembering } from "../encoder/encoder.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { FORMAT_VERSIONS, type TrainedModel, type TrainingCalls } from "../trained-model.js";
import { type Concept, profileConcepts } from "./concept-profiles.js";
import { foldedMaterial, type Labelled } from "./held-out.js";
import { type EncodedItem, encodeItems, type Item, loadEncoder } from "./items.js";
import { learn } from "./lessons.js";
import type { ClassifierSettings } from "./settings.js";
import { fitWeights, heldOutChoices } from "./stacking.js";
import { classifierParts } from "./stored-classifier.js";
import { SHIPPED_WEIGHTS, type WeightsName } from "./untrained/shipped-weights.js";
import { TitleReader } from "./untrained/title-reader.js";

const ITEMS_PER_REPORT = 1024;
/** Encoding's share of the whole training. */
const ENCODING_SHARE = 0.8;

export interface FiledItem extends Item {
  conceptIds: number[];
  /** A model proposed all of its concepts. */
  isSuggested: boolean;
}

export interface RejectedFiling extends Item {
  conceptId: number;
}

export interface ClassifierTraining {
  concepts: Concept[];
  filed: FiledItem[];
  rejected: RejectedFiling[];
  encoder: string;
  shipped: WeightsName;
  settings: ClassifierSettings;
}

export async function trainClassifier(
  training: ClassifierTraining,
  context: TaskContext<TrainingCalls>,
): Promise<TrainedModel<ClassifierSettings>> {
  const { concepts, settings } = training;
  const { caller } = context;
  const random = new Random(settings.seed);
  const currentIds = new Set(concepts.map(({ id }) => id));
  const withCurrentConcepts = (items: FiledItem[]): FiledItem[] =>
    items
      .map((item) => ({ ...item, conceptIds: item.conceptIds.filter((id) => currentIds.has(id)) }))
      .filter(({ conceptIds }) => conceptIds.length > 0);
  const filed = withCurrentConcepts(training.filed);
  if (filed.length === 0)
    throw new Refusal("INVALID", "No entity has a concept any more, so there is nothing to learn.");
  const rejected = training.rejected.map((item) => ({ ...item, conceptIds: [item.conceptId], isSuggested: true }));
  const items = [...filed, ...withCurrentConcepts(rejected)];

  const encoder = await loadEncoder(training.encoder, context);
  const conceptShare = concepts.length / (concepts.length + items.length);
  const reportEncoded = (share: number): Promise<void> =>
    caller.report({ stage: "encoding", progress: ENCODING_SHARE * share });
  const taxonomy = await profileConcepts(concepts, encoder, (fraction) => reportEncoded(conceptShare * fraction));

  const examples: (EncodedItem & Labelled)[] = [];
  for (const some of chunks(items, ITEMS_PER_REPORT)) {
    const encodedItems = await encodeItems(some, encoder, { keep: true });
    encodedItems.forEach((encoded, index) => {
      const { name, conceptIds, isSuggested } = some[index];
      // A catalogue has one name in many sizes.
      examples.push({ ...encoded, conceptIds, isSuggested, family: foldName(name) });
    });
    await reportEncoded(conceptShare + ((1 - conceptShare) * examples.length) / items.length);
  }

  const split = { filed: examples.slice(0, filed.length), rejected: examples.slice(filed.length) };
  const material = foldedMaterial(split, taxonomy, random);
  await caller.report({ stage: "training", progress: ENCODING_SHARE });
  const lessons = await learn(material, random);
  await caller.report({ stage: "calibrating", progress: (1 + ENCODING_SHARE) / 2 });
  const reader = await TitleReader.of(taxonomy, remembering(encoder), SHIPPED_WEIGHTS[training.shipped]);
  const { weights, validation, thresholds } = fitWeights(await heldOutChoices(material, reader, random));
  const conceptKeys = new Set(concepts.map(({ key }) => key));
  return {
    manifest: {
      formatVersion: FORMAT_VERSIONS.CLASSIFIER,
      encoder: training.encoder,
      backend: "onnx",
      settings,
      validation,
      thresholds,
    },
    parts: classifierParts({ weights, lessons, conceptKeys }),
  };
}
