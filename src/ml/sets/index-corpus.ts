// Trains a set expander: finds the candidates' mentions in the documents, and encodes those that are new.
import { foldName } from "../../common/names.js";
import type { TaskContext } from "../task.js";
import { FORMAT_VERSIONS, type Figures, type TrainedModel, type TrainingCalls } from "../trained-model.js";
import { type CandidateEntity, ownText } from "./portraits.js";
import {
  type Corpus,
  type CorpusDocument,
  CorpusSurvey,
  NUMBERS_PER_MENTION,
  pagesOf,
  SAMPLED_WINDOWS,
} from "./corpus-survey.js";
import { Encoders, type ExpanderModels } from "./encoders.js";
import { namesParts } from "./indexed-names.js";
import { clozeKey } from "./mask-vectors.js";
import { PhraseMiner } from "./mining.js";
import { type IndexSettings, MAX_CANDIDATES } from "./settings.js";

const MAX_MINED = 10_000;
/** Bounds the time and the size of an index: with very many names, each keeps fewer mentions. */
const MAX_WINDOWS = { sampled: 750_000, encoded: 250_000 };
/** Where each step starts in the progress that is reported, and its share of the whole. */
const PROGRESS = {
  mining: { from: 0, share: 0.05 },
  reading: { from: 0.05, share: 0.05 },
  masks: { from: 0.1, share: 0.85 },
  texts: { from: 0.95, share: 0.05 },
};

export type StoredIndexSettings = IndexSettings & ExpanderModels;

export interface Indexing extends ExpanderModels {
  entities: CandidateEntity[];
  /** Names that wait for review. They are candidates as mined ones are. */
  waitingNames?: string[];
  /** Of entities and of waiting names. They are not mined, or "Bohr" would stand beside "Niels Bohr". */
  aliases?: string[];
  documentCount: number;
  settings: IndexSettings;
}

export interface IndexingCalls extends TrainingCalls, Corpus {
  loadPrevious(): Promise<TrainedModel<StoredIndexSettings> | null>;
}

export async function indexCorpus(
  { entities, waitingNames = [], aliases = [], documentCount, settings, ...models }: Indexing,
  context: TaskContext<IndexingCalls>,
): Promise<{ model: TrainedModel<StoredIndexSettings>; mentions: { names: string[]; numbers: Int32Array } }> {
  const { caller } = context;
  const previous = await caller.loadPrevious();
  const { maskedModel, encoder } = previous?.manifest.settings ?? {};
  const isReusable = maskedModel === models.maskedModel && encoder === models.encoder;
  const encoders = await Encoders.load(models, context, isReusable ? previous?.parts : undefined);

  async function eachDocument(stage: "mining" | "reading", read: (document: CorpusDocument) => void): Promise<void> {
    const { from, share } = PROGRESS[stage];
    let done = 0;
    for await (const page of pagesOf(caller)) {
      await caller.report({ stage, progress: from + share * Math.min(1, done / (documentCount || 1)) });
      for (const document of page) read(document);
      done += page.length;
    }
  }

  const miner = new PhraseMiner(encoders.language);
  if (settings.mining) await eachDocument("mining", ({ text }) => miner.read(text));
  const known = new Set([...entities.map(({ name }) => name), ...waitingNames, ...aliases].map(foldName));
  const mined = [...waitingNames, ...miner.phrases().filter((name) => !known.has(foldName(name)))];
  const candidates = [...entities, ...mined.slice(0, MAX_MINED).map((name) => ({ name }))].slice(0, MAX_CANDIDATES);
  const names = candidates.map(({ name }) => name);

  const survey = new CorpusSurvey(
    names,
    {
      sampled: Math.min(SAMPLED_WINDOWS, Math.floor(MAX_WINDOWS.sampled / names.length)),
      encoded: Math.min(settings.mentionsPerName, Math.floor(MAX_WINDOWS.encoded / names.length)),
    },
    encoders.language,
  );
  await eachDocument("reading", (document) => survey.read(document));

  const reportEncoding = (step: "masks" | "texts", fraction: number): Promise<void> =>
    caller.report({ stage: "encoding", progress: PROGRESS[step].from + PROGRESS[step].share * fraction });
  const clozes = names.flatMap((name, place) => [...survey.clozesOf(place), ...encoders.classProbes(name)]);
  const encodedTexts = await encoders.masks.learn(clozes, (fraction) => reportEncoding("masks", fraction));
  // Only to have them stored, so that the first query need not wait for them.
  await encoders.texts.encode(candidates.map(ownText), {
    keep: true,
    onProgress: (fraction) => reportEncoding("texts", fraction),
  });

  const indexed = names.map((_, place) => ({ ...survey.findingsOf(place), mined: place >= entities.length }));
  const index: Figures = {
    documents: documentCount,
    mentions: survey.mentions.length / NUMBERS_PER_MENTION,
    candidates: names.length,
    minedNames: names.length - entities.length,
    encodedTexts,
  };
  return {
    model: {
      manifest: {
        formatVersion: FORMAT_VERSIONS.SET_EXPANDER,
        encoder: models.maskedModel,
        backend: "onnx",
        settings: { ...settings, ...models },
        validation: {},
        index,
      },
      parts: { ...namesParts(indexed), ...encoders.masks.toParts(clozes.map(clozeKey)) },
    },
    mentions: { names, numbers: Int32Array.from(survey.mentions) },
  };
}
