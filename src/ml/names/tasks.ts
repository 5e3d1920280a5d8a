import { english } from "../language/english.js";
import type { TaskContext } from "../task.js";
import { type GatheredName, NameGatherer } from "./gather.js";
import { type KnownEntity, type LinkedName, linkNames, possibleNames } from "./link-names.js";
import { type NameModel, NameReader } from "./name-reader.js";
import { PARTICLES } from "./short-forms.js";
import { resolveNames } from "./text-names.js";

/** The start of a text is enough to tell its language. */
const LANGUAGE_SAMPLE = 20_000;
/** They would make "Charles de Gaulle met Vincent van Gogh" look foreign. */
const PARTICLES_IN_NAMES = new RegExp(
  String.raw`(?<=\p{Lu}\p{L}{0,30} )(?:(?:${PARTICLES.join("|")}) ){1,2}(?=\p{Lu})`,
  "gu",
);
/** A list of rare names is no evidence either, so one that is too short to count stands in for each. */
const LATIN_CAPITALISED = /(?<!\p{L})(?=\p{sc=Latin})\p{Lu}\p{L}*/gu;

function isForeign(text: string, { isEnglish }: NameModel): boolean {
  const sample = text.slice(0, LANGUAGE_SAMPLE).replaceAll(PARTICLES_IN_NAMES, "");
  return isEnglish && !english.wording.couldBeThisLanguage(sample.replaceAll(LATIN_CAPITALISED, "Al"));
}

export interface FindingCalls {
  /** The entities that have one of these as their name or as an alias. */
  lookUp(names: string[]): Promise<KnownEntity[]>;
}

/** Null if the text is not in the model's language. */
export async function findNames(
  { text, language, maxTokens, ...model }: NameModel & { text: string; language: string; maxTokens: number },
  context: TaskContext<FindingCalls>,
): Promise<LinkedName[] | null> {
  if (isForeign(text, model)) return null;
  const reader = await NameReader.load(model, context);
  const names = resolveNames(text, await reader.read(text, { maxTokens }));
  return linkNames(text, names, await context.caller.lookUp(possibleNames(text, names)), language);
}

export interface GatheringCalls {
  /** Undefined if it has been deleted. */
  document(id: number): Promise<{ id: number; title: string | null; text: string } | undefined>;
  /** Takes the share of a document that has been read. */
  report(place: number, fraction: number): Promise<void>;
  /** The people that the graph knows of who have one of these folded surnames. */
  peopleCalled(surnames: string[]): Promise<string[]>;
}

export async function gatherNames(
  { documentIds, ...model }: NameModel & { documentIds: number[] },
  context: TaskContext<GatheringCalls>,
): Promise<{ names: GatheredName[]; foreignIds: number[] }> {
  const { caller } = context;
  const reader = await NameReader.load(model, context);
  const gatherer = new NameGatherer();
  const foreignIds: number[] = [];
  for (const [place, id] of documentIds.entries()) {
    const document = await caller.document(id);
    if (document && isForeign(document.text, model)) foreignIds.push(id);
    else if (document) {
      const onProgress = (fraction: number): Promise<void> => caller.report(place, fraction);
      const found = await reader.read(document.text, { keep: true, onProgress });
      gatherer.add(document, resolveNames(document.text, found, document.title ?? undefined));
    }
  }
  return { names: gatherer.gather(await caller.peopleCalled(gatherer.bareSurnames())), foreignIds };
}
