import type { Stretch } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import { predict } from "../forest.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import type { TrainedModel } from "../trained-model.js";
import { candidatesOf } from "./candidates.js";
import { type ExtractorModel, readExtractor } from "./extractor-model.js";
import { PassageEncoder } from "./passage.js";
import { type ExclusivePair, prune } from "./pruner.js";
import { featuresOf, type PhraseRecord } from "./selector.js";

const UNTRAINED_THRESHOLD = 0.4;

export interface ExtractionRequest {
  name: string;
  description: string;
  language: SupportedLanguage;
  /** The trained model's own encoder, if there is a trained model. */
  encoder: string;
  modelId: number | null;
  selector: boolean;
  /** Null switches the pruner off. */
  exclusivePairs: ExclusivePair[] | null;
}

export interface ExtractionCalls {
  loadModel(): Promise<TrainedModel | null>;
  lookUp(foldedPhrases: string[]): Promise<Map<string, PhraseRecord>>;
}

type ExtractedSpan = Stretch & { confidence: number };

const encoders = new RecentlyUsed<string, PassageEncoder>(2);
const models = new RecentlyUsed<number | null, ExtractorModel | null>(8, (model) => model?.reader.parameters.dispose());

/** The spans of the description that are concepts of the entity, surest first. */
export async function extractConcepts(
  request: ExtractionRequest,
  context: TaskContext<ExtractionCalls>,
): Promise<ExtractedSpan[]> {
  const { caller } = context;
  await startBackend();
  const encoder = await encoders.obtain(`${request.language}:${request.encoder}`, async () =>
    PassageEncoder.load(request.encoder, await loadLanguage(request.language), context),
  );
  const load = async (): Promise<ExtractorModel | null> => {
    const stored = await caller.loadModel();
    return stored && readExtractor(stored.parts, encoder.width);
  };
  return models.lend(request.modelId, load, (model) => extractWith(encoder, model, request, caller));
}

async function extractWith(
  encoder: PassageEncoder,
  model: ExtractorModel | null,
  request: ExtractionRequest,
  caller: ExtractionCalls,
): Promise<ExtractedSpan[]> {
  const passage = await encoder.encode(request.name, request.description);
  const candidates = candidatesOf(passage, model?.reader);
  let scores = candidates.map(({ confidence }) => Math.min(1, confidence / 2));
  let threshold = model?.selection.thresholds.reader ?? UNTRAINED_THRESHOLD;
  if (model && request.selector) {
    const { featureNames, trees, thresholds } = model.selection;
    const phrases = await caller.lookUp(candidates.map(({ folded }) => folded));
    const features = featuresOf(
      featureNames,
      passage,
      candidates,
      (folded) => phrases.get(folded) ?? { uses: 0, rejections: 0 },
    );
    scores = features.map((row) => predict(trees, row));
    threshold = thresholds.selector;
  }
  const selected = candidates
    .map((candidate, index) => ({ ...candidate, score: scores[index] }))
    .filter(({ score }) => score >= threshold)
    .sort((a, b) => b.score - a.score);
  const kept = request.exclusivePairs ? prune(passage, selected, encoder.language, request.exclusivePairs) : selected;
  return kept.map(({ first, last, score }) => ({
    start: passage.units[first].start,
    end: passage.units[last].end,
    confidence: score,
  }));
}
