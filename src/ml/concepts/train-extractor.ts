// Trains the stages of mrc-ce.ts: the reader on some entities, and then the selector on the others.
import { range, sum } from "../../common/collections.js";
import { predict, trainForest } from "../forest.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import { Random } from "../random.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import { FORMAT_VERSIONS, type Figures, type TrainedModel, type TrainingCalls } from "../trained-model.js";
import { bestThreshold, extractionFigures, reportableFigures } from "./evaluation.js";
import { divide, type HeldOut, holdOut, type LabelledEntity } from "./examples.js";
import { extractorParts, type Selection } from "./extractor-model.js";
import { LinkIndex, tallyLinks } from "./link-rates.js";
import { candidatesOf, featureNames, featuresOf, prune, Reader, readerScore } from "./mrc-ce.js";
import { type Passage, PassageEncoder } from "./passage.js";
import type { PhraseRecord } from "./selector.js";
import type { ExtractorSettings } from "./settings.js";
import { labelPassage, readerEpochs, type ReaderExample } from "./train-reader.js";
import { countWords, ratesFrom, type WordCounts } from "./word-rates.js";

/** Epochs without a better F1 before the reader's training stops. */
const PATIENCE = 2;
const WORD_RATE_FOLDS = 5;
/** Of the progress that is reported. The selector has the rest. */
const SHARE = { encoding: 0.85, training: 0.12 };

export interface ExtractorTraining {
  entities: LabelledEntity[];
  /** By folded phrase, over the whole graph. */
  phrases: Map<string, PhraseRecord>;
  language: SupportedLanguage;
  encoder: string;
  settings: ExtractorSettings;
}

export async function trainConceptExtractor(
  training: ExtractorTraining,
  context: TaskContext<TrainingCalls>,
): Promise<TrainedModel<ExtractorSettings>> {
  const { settings } = training;
  const { caller } = context;
  const random = new Random(settings.seed);
  const { forReader, forSelector } = divide(training.entities, training.language, random);
  const { name: backend } = await startBackend();
  const encoder = await PassageEncoder.load(training.encoder, await loadLanguage(training.language), context);

  const passages: Passage[] = [];
  const entities = [...forReader, ...forSelector];
  for (const { name, description } of entities) {
    passages.push(await encoder.encode(name, description));
    await caller.report({ stage: "encoding", progress: (SHARE.encoding * passages.length) / entities.length });
  }
  const examples = forReader.map(({ concepts }, index) => labelPassage(passages[index], concepts));
  const tallies = tallyLinks(training.entities);
  const links = new LinkIndex(tallies);
  const heldOut = forSelector.map((entity, index) =>
    holdOut(entity, passages[forReader.length + index], training.phrases, links, random),
  );

  const reader = new Reader(encoder.width, settings.seed);
  const readerThreshold = await fitReader(reader, examples, heldOut, settings.maxEpochs, random, caller);
  await caller.report({ stage: "calibrating", progress: SHARE.encoding + SHARE.training });
  const selector = fitSelector(reader, heldOut, settings, random);
  const selection: Selection = {
    featureNames: selector.featureNames,
    trees: selector.trees,
    thresholds: { selector: selector.threshold, reader: readerThreshold },
  };

  const featureImportances = selector.featureNames.map((feature, index) => ({
    feature,
    importance: selector.importances.at(index) ?? 0,
  }));
  return {
    manifest: {
      formatVersion: FORMAT_VERSIONS.CONCEPT_EXTRACTOR,
      encoder: training.encoder,
      backend,
      settings,
      validation: selector.validation,
      featureImportances,
    },
    parts: extractorParts(reader, selection, { links: tallies, words: selector.words }),
  };
}

function countRight(heldOut: readonly HeldOut[]): number {
  return sum(heldOut.map(({ right }) => right.size));
}

/** Leaves the reader at its best epoch, and returns the threshold for using it alone. */
async function fitReader(
  reader: Reader,
  examples: readonly ReaderExample[],
  heldOut: readonly HeldOut[],
  maxEpochs: number,
  random: Random,
  caller: TrainingCalls,
): Promise<number> {
  let best = { epoch: 0, strictF1: -1, threshold: 0, weights: reader.parameters.values() };
  let epoch = 0;
  for (const loss of readerEpochs(reader, examples, random)) {
    const spans = heldOut.flatMap((entity) =>
      candidatesOf(entity.passage, reader).map((span) => ({
        score: readerScore(span),
        verdict: entity.verdictOf(span),
      })),
    );
    const { figures, threshold, strictF1 } = bestThreshold(spans, countRight(heldOut));
    const validation = reportableFigures(figures, heldOut);
    epoch++;
    if (strictF1 > best.strictF1) best = { epoch, strictF1, threshold, weights: reader.parameters.values() };
    const progress = SHARE.encoding + (SHARE.training * epoch) / maxEpochs;
    await caller.report({ stage: "training", progress, epoch: { epoch, loss, validation } });
    if (epoch >= Math.min(maxEpochs, best.epoch + PATIENCE)) break;
  }
  reader.parameters.assign(best.weights);
  return best.threshold;
}

interface FittedSelector extends Omit<Selection, "thresholds"> {
  threshold: number;
  importances: number[];
  validation: Figures;
  words: WordCounts;
}

/** Also validates all three stages together, each entity by the trees that never saw it. */
function fitSelector(
  reader: Reader,
  heldOut: readonly HeldOut[],
  settings: ExtractorSettings,
  random: Random,
): FittedSelector {
  const names = featureNames(settings.selectorFeatures);
  const candidates = heldOut.map(({ passage, labelled }) => candidatesOf(passage, reader, labelled));
  const judged = heldOut.map((entity, index) =>
    candidates[index].map((span) => ({ item: entity.passage, span, isRight: entity.verdictOf(span) === "right" })),
  );
  // An entity's word rates come from the other folds, or they would give its answers away.
  const foldOf = (entity: number): number => entity % WORD_RATE_FOLDS;
  const ratesByFold = range(WORD_RATE_FOLDS).map((fold) => {
    const others = judged.filter((_, index) => foldOf(index) !== fold);
    return ratesFrom(countWords(others.flat()));
  });
  // The forest's examples, in one group for each entity.
  const groups = heldOut.map((entity, index) => {
    const { passage, lexicon } = entity;
    const input = { passage, candidates: candidates[index], lexicon, rateOf: ratesByFold[foldOf(index)] };
    return featuresOf(names, input).map((features, row) => {
      const span = input.candidates[row];
      const verdict = entity.verdictOf(span);
      return { ...span, features, verdict, positive: verdict === "right" };
    });
  });
  const { trees, importances, outOfBag } = trainForest(groups, settings.trees, random);
  const scored = groups.map((group, index) =>
    group.map((span) => ({ ...span, score: predict(outOfBag[index], span.features) })),
  );
  const { threshold } = bestThreshold(scored.flat(), countRight(heldOut));
  const suggested = scored.flatMap((group, index) => {
    const selected = group.filter(({ score }) => score >= threshold);
    return prune(heldOut[index].passage, selected, []);
  });
  const figures = extractionFigures(suggested, countRight(heldOut));
  const validation = { examples: heldOut.length, ...reportableFigures(figures, heldOut) };
  return { featureNames: names, trees, threshold, importances, validation, words: countWords(judged.flat()) };
}
