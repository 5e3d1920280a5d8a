import { chunks, mean, sum } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import type { Concept } from "../classes/concept-profiles.js";
import { type FoldedMaterial, foldedMaterial, heldOutTrials, type Labelled, type Trial } from "../classes/held-out.js";
import { loadEncoder } from "../classes/items.js";
import { learn } from "../classes/lessons.js";
import type { ClassifierSettings } from "../classes/settings.js";
import { crossValidated, figuresOf, type Outcome } from "../classes/stacking.js";
import { classifierParts } from "../classes/stored-classifier.js";
import type { WeightsName } from "../classes/untrained/shipped-weights.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { type Figures, FORMAT_VERSIONS, type TrainedModel, type TrainingCalls } from "../trained-model.js";
import { examinerOf } from "./examiner.js";
import { readDocuments, type Reading, type Text } from "./reading.js";
import { type Case, caseOf, fitTagWeights, probabilitiesUnder, shortlistUnder, type TagWeights } from "./scoring.js";
import { shippedTagWeights } from "./shipped-weights.js";
import { Subjects } from "./subjects.js";

const DOCUMENTS_PER_REPORT = 32;
/** Encoding's share of the whole training. */
const ENCODING_SHARE = 0.85;
/** Of the prior on each weight. */
const STRENGTH = 0.5;
/** Precision and recall are of the tags that are at least this likely. */
const LIKELY = 0.5;

export interface JudgedDocument extends Omit<Labelled, "family"> {
  id: number;
  rejectedIds: number[];
}

export interface TaggerTraining {
  concepts: Concept[];
  documents: JudgedDocument[];
  language: string;
  encoder: string;
  shipped: WeightsName;
  settings: ClassifierSettings;
}

export interface TaggerTrainingCalls extends TrainingCalls {
  /** Without those that have been deleted since. */
  loadTexts(ids: number[]): Promise<(Text & { id: number })[]>;
}

export async function trainTagger(
  training: TaggerTraining,
  context: TaskContext<TaggerTrainingCalls>,
): Promise<TrainedModel<ClassifierSettings>> {
  const { concepts, documents, settings } = training;
  const { caller } = context;
  const nothingToLearn = new Refusal("INVALID", "No document has a concept any more, so there is nothing to learn.");
  if (concepts.length === 0) throw nothingToLearn;
  await caller.report({ stage: "encoding", progress: 0 });
  const subjects = await Subjects.of(concepts, await loadEncoder(training.encoder, context), training.language);

  const currentIds = new Set(concepts.map(({ id }) => id));
  const examples: Record<"filed" | "rejected", (Reading & Labelled)[]> = { filed: [], rejected: [] };
  let done = 0;
  for (const some of chunks(documents, DOCUMENTS_PER_REPORT)) {
    const texts = await caller.loadTexts(some.map(({ id }) => id));
    (await readDocuments(texts, subjects, { keep: true })).forEach((reading, place) => {
      const { conceptIds, rejectedIds, isSuggested } = some.find(({ id }) => id === texts[place].id) as JudgedDocument;
      const add = (list: (Reading & Labelled)[], ids: number[]): void => {
        const current = ids.filter((id) => currentIds.has(id));
        // Copies and editions of one text begin alike.
        if (current.length > 0) list.push({ ...reading, conceptIds: current, isSuggested, family: familyOf(reading) });
      };
      add(examples.filed, conceptIds);
      add(examples.rejected, rejectedIds);
    });
    done += some.length;
    await caller.report({ stage: "encoding", progress: (ENCODING_SHARE * done) / documents.length });
  }
  if (examples.filed.length === 0) throw nothingToLearn;

  const random = new Random(settings.seed);
  const material = foldedMaterial(examples, subjects.taxonomy, random);
  await caller.report({ stage: "training", progress: ENCODING_SHARE });
  const lessons = await learn(material, random);
  await caller.report({ stage: "calibrating", progress: (1 + ENCODING_SHARE) / 2 });
  const { usual } = shippedTagWeights(training.shipped);
  const trials = await heldOutCases(material, subjects, usual, random);
  const fit = (cases: Case[]): TagWeights => fitTagWeights(cases, usual, STRENGTH);
  const outcomes = crossValidated(trials, fit, probabilitiesUnder);
  const { validation, thresholds } = figuresOf(outcomes);
  const tagCount = sum(trials.map(([{ rightCount }]) => rightCount));
  return {
    manifest: {
      formatVersion: FORMAT_VERSIONS.TAGGER,
      encoder: training.encoder,
      backend: "onnx",
      settings,
      validation: { ...validation, ...(tagCount > 0 && figuresOfLikely(outcomes, tagCount)) },
      thresholds,
    },
    parts: classifierParts({
      weights: fit(trials.flat()),
      lessons,
      conceptKeys: new Set(concepts.map(({ key }) => key)),
    }),
  };
}

function familyOf({ nameGrams }: Reading): string {
  return nameGrams.join();
}

/** `rightCount` includes the concepts that missed the shortlist. */
export function heldOutCases(
  material: FoldedMaterial<Reading>,
  subjects: Subjects,
  usual: TagWeights,
  random: Random,
): Promise<Trial<Case & { rightCount: number }>[]> {
  return heldOutTrials(
    material,
    {
      examinerWith: (lessons) => examinerOf(subjects, lessons),
      caseOf: (signals, rightSlots, absentSlots) => ({
        ...caseOf(shortlistUnder(usual, signals, absentSlots), rightSlots),
        rightCount: rightSlots.length,
      }),
    },
    random,
  );
}

export function figuresOfLikely(outcomes: readonly Outcome[], tagCount: number): Figures {
  const verdicts = outcomes.flatMap(({ probabilities, right }) =>
    probabilities.flatMap((probability, place) => (probability >= LIKELY ? Number(right.includes(place)) : [])),
  );
  const found = sum(verdicts);
  return { precision: mean(verdicts), recall: found / tagCount, f1: (2 * found) / (verdicts.length + tagCount) };
}
