// Answers one query: by the stages of mrc-ce.ts if a model is trained, and else by the untrained models and the pruner.
import type { Stretch } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import type { Language } from "../language/language.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import type { TrainedModel } from "../trained-model.js";
import { type ExtractorModel, readExtractor } from "./extractor-model.js";
import { isTitleOnly, type Item, readItem, type ScoredSpan } from "./item.js";
import { candidatesOf, type ExclusivePair, prune, readerScore, selectorScores } from "./mrc-ce.js";
import { type Passage, PassageEncoder } from "./passage.js";
import type { Lexicon, PhraseRecord } from "./selector.js";
import { Guesser, phrasesToLookUp } from "./untrained/guess.js";

/** The least probability that is suggested before any training. */
const UNTRAINED_THRESHOLD = 0.35;
/** A title whose likeliest head has a lower probability is taken for a proper name, which has no concept in it. */
const LEAST_TITLE_HEAD = 0.1;
const KEPT_ENCODERS = 2;
const KEPT_MODELS = 8;

export interface ExtractionRequest {
  name: string;
  description: string;
  language: SupportedLanguage;
  /** The trained model's own encoder, if there is a trained model. */
  encoder: string;
  /** Requests with the same key have the same trained model, or none. */
  cacheKey: string;
  selector: boolean;
  /** Null switches the pruner off. */
  exclusivePairs: ExclusivePair[] | null;
}

export interface ExtractionCalls {
  loadModel(): Promise<TrainedModel | null>;
  lookUp(foldedPhrases: string[]): Promise<Map<string, PhraseRecord>>;
}

export interface Extraction {
  /** Surest first. */
  spans: (Stretch & { confidence: number })[];
  /** The description is not in the graph's language, so it was not read. */
  isForeign: boolean;
}

const encoders = new RecentlyUsed<string, PassageEncoder>(KEPT_ENCODERS);
const models = new RecentlyUsed<string, ExtractorModel | null>(KEPT_MODELS, (model) =>
  model?.reader.parameters.dispose(),
);

/** The spans of the description that are concepts of the entity. */
export async function extractConcepts(
  request: ExtractionRequest,
  context: TaskContext<ExtractionCalls>,
): Promise<Extraction> {
  const { name, description, exclusivePairs } = request;
  const language = await loadLanguage(request.language);
  if (!language.wording.couldBeThisLanguage(description)) return { spans: [], isForeign: true };

  const { item, selected } = isTitleOnly(name, description)
    ? await selectFromTitle(readItem(description, description, language), context.caller)
    : await selectFromProse(request, language, context);
  selected.sort((a, b) => b.score - a.score);
  const kept = exclusivePairs ? prune(item, selected, exclusivePairs) : selected;
  const spans = kept.map(({ first, last, score }) => ({
    start: item.units[first].start,
    end: item.units[last].end,
    confidence: score,
  }));
  return { spans, isForeign: false };
}

interface Selected {
  item: Item;
  selected: ScoredSpan[];
}

/** A title has one head, which is given even if it is in doubt. No encoder is needed. */
async function selectFromTitle(item: Item, caller: ExtractionCalls): Promise<Selected> {
  const guesses = (await guesserFor(item, caller)).fromTitle();
  const isLikely = ({ score, endProbability }: ScoredSpan): boolean =>
    endProbability >= LEAST_TITLE_HEAD && score >= UNTRAINED_THRESHOLD * endProbability;
  return { item, selected: guesses.filter(isLikely) };
}

async function selectFromProse(
  request: ExtractionRequest,
  language: Language,
  context: TaskContext<ExtractionCalls>,
): Promise<Selected> {
  const { caller } = context;
  await startBackend();
  const encoder = await encoders.obtain(`${request.language}:${request.encoder}`, () =>
    PassageEncoder.load(request.encoder, language, context),
  );
  const load = async (): Promise<ExtractorModel | null> => {
    const stored = await caller.loadModel();
    return stored && readExtractor(stored.parts, encoder.width);
  };
  return models.lend(request.cacheKey, load, async (model) => {
    const item = await encoder.encode(request.name, request.description);
    const selected = await (model
      ? selectTrained(item, model, request.selector, caller)
      : selectUntrained(item, caller));
    return { item, selected };
  });
}

async function selectUntrained(passage: Passage, caller: ExtractionCalls): Promise<ScoredSpan[]> {
  const guesses = (await guesserFor(passage, caller)).fromDescription(passage.answers);
  return guesses.filter(({ score }) => score >= UNTRAINED_THRESHOLD);
}

async function guesserFor(item: Item, caller: ExtractionCalls): Promise<Guesser> {
  const records = [...(await caller.lookUp(phrasesToLookUp(item)))];
  const labels = records.filter(([, { uses }]) => uses > 0).map(([phrase]) => phrase);
  return new Guesser(item, new Set(labels));
}

async function selectTrained(
  passage: Passage,
  { reader, selection, links, rateOf }: ExtractorModel,
  usesSelector: boolean,
  caller: ExtractionCalls,
): Promise<ScoredSpan[]> {
  const { thresholds } = selection;
  const { spans: labelled, tallyOf } = links.about(passage);
  const candidates = candidatesOf(passage, reader, labelled);
  const above = (threshold: number, scores: number[]): ScoredSpan[] =>
    candidates.map((span, index) => ({ ...span, score: scores[index] })).filter(({ score }) => score >= threshold);
  if (!usesSelector) return above(thresholds.reader, candidates.map(readerScore));

  const phrases = await caller.lookUp(candidates.map(({ folded }) => folded));
  const lexicon: Lexicon = (folded) => ({ uses: 0, rejections: 0, ...phrases.get(folded), ...tallyOf(folded) });
  return above(thresholds.selector, selectorScores(selection, { passage, candidates, lexicon, rateOf }));
}
