import { Refusal } from "../common/refusal.js";
import { baseLanguage } from "../common/languages.js";
import { isSupported, type SupportedLanguage } from "../ml/language/supported.js";
import type { NameModel } from "../ml/names/name-reader.js";
import type { FamilyToGroup } from "../ml/parents/groups/find-groups.js";
import type { NestingModels } from "../ml/parents/nesting/encode-list.js";
import type { TermEncoding } from "../ml/parents/taxonomy/terms.js";
import type { ExpanderModels } from "../ml/sets/encoders.js";

/** The pretrained models that a deployment builds on: each a name on the hub, or the absolute path of a folder. */
export interface PretrainedChoices {
  encoder?: string;
  strongEncoder?: string;
  /** The transformer that concept extraction reads descriptions with. */
  reader?: string;
  maskedModel?: string;
  /** Labels the words that name people, places and organisations. */
  nameModel?: string;
  /** False leaves WordNet out. */
  lexicon?: boolean;
}

export function sentenceEncoderFor(language: string, { encoder }: PretrainedChoices): string {
  if (encoder) return encoder;
  return baseLanguage(language) === "en"
    ? "sentence-transformers/all-MiniLM-L6-v2"
    : "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
}

const STRONG_ENCODERS = new Map([
  ["en", "sentence-transformers/all-mpnet-base-v2"],
  // This is not a sentence encoder, but once centred it places Chinese terms better than the multilingual one.
  ["zh", "google-bert/bert-base-chinese"],
]);

export function strongEncoderFor(language: string, { strongEncoder }: PretrainedChoices): string {
  if (strongEncoder) return strongEncoder;
  return STRONG_ENCODERS.get(baseLanguage(language)) ?? "sentence-transformers/paraphrase-multilingual-mpnet-base-v2";
}

type RankerEncoders = Pick<TermEncoding, "encoder" | "strongEncoder">;

export function termEncodingFor(
  language: string,
  encoders: RankerEncoders,
  { lexicon = true }: PretrainedChoices,
): TermEncoding {
  const isEnglish = baseLanguage(language) === "en";
  return { ...encoders, lexicon: lexicon && isEnglish, centred: encoders.strongEncoder === STRONG_ENCODERS.get("zh") };
}

/** The matcher's confidences were measured on English lists, with the default encoders. */
export function isMeasured(language: string, { encoder, strongEncoder = encoder }: RankerEncoders): boolean {
  const isUsual =
    encoder === sentenceEncoderFor("en", {}) && [encoder, strongEncoderFor("en", {})].includes(strongEncoder);
  return isUsual && baseLanguage(language) === "en";
}

const READERS = { en: "distilbert/distilbert-base-cased-distilled-squad", zh: "google-bert/bert-base-chinese" };

export function readerFor(language: SupportedLanguage, { reader }: PretrainedChoices): string {
  return reader ?? READERS[language];
}

const MASKED_MODELS = { en: "distilbert/distilbert-base-uncased", zh: "google-bert/bert-base-chinese" };

export function maskedModelFor(language: SupportedLanguage, { maskedModel }: PretrainedChoices): string {
  return maskedModel ?? MASKED_MODELS[language];
}

export function expanderModels(language: SupportedLanguage, pretrained: PretrainedChoices): ExpanderModels {
  return {
    language,
    maskedModel: maskedModelFor(language, pretrained),
    encoder: sentenceEncoderFor(language, pretrained),
  };
}

/** The nester's weights were learnt on sentence encoders, and the strong encoder for Chinese is not one. */
export function nestingModelsFor(language: string, choices: PretrainedChoices): NestingModels {
  if (baseLanguage(language) !== "en") return { encoder: sentenceEncoderFor(language, choices) };
  return { encoder: strongEncoderFor(language, choices), maskedModel: maskedModelFor("en", choices) };
}

export function groupingModelsFor(tag: string, choices: PretrainedChoices): Pick<FamilyToGroup, "encoder" | "probing"> {
  const language = baseLanguage(tag);
  const encoder = sentenceEncoderFor(tag, choices);
  if (!isSupported(language)) return { encoder };
  return { encoder, probing: { language, encoder, maskedModel: maskedModelFor(language, choices) } };
}

/** Methods that read running text need a tagger and patterns for its language. */
export function supportedLanguage(tag: string, method: string): SupportedLanguage {
  const language = baseLanguage(tag);
  if (isSupported(language)) return language;
  const message = `There is no ${method} model for the graph's language, "${tag}". There are ones for English and Chinese.`;
  throw new Refusal("INVALID", message, ["graph"]);
}

export const OTHER_NAME_MODEL =
  "The usual model finds names only in English. For another language, set TAXOGRAFT_NAME_MODEL to a model that reads it.";

export function nameModelFor(tag: string, { nameModel }: PretrainedChoices): NameModel {
  if (nameModel) return { model: nameModel, isEnglish: false };
  if (baseLanguage(tag) === "en") return { model: "dslim/bert-base-NER", isEnglish: true };
  throw new Refusal("INVALID", `The graph's language is "${tag}". ${OTHER_NAME_MODEL}`, ["graph"]);
}

/** It was trained to find translations. Its last, dense layer adds nothing for labels, and is left out. */
const ACROSS_LANGUAGES = { strongEncoder: "sentence-transformers/LaBSE", strongPooling: "cls" } as const;

/** The same encoders read both graphs of a crosswalk. */
export function mappingEncodingFor(languages: readonly string[], choices: PretrainedChoices): TermEncoding {
  const language = languages.every((tag) => baseLanguage(tag) === "en") ? "en" : "mul";
  const encoders = {
    encoder: sentenceEncoderFor(language, choices),
    strongEncoder: strongEncoderFor(language, choices),
  };
  const isTranslating = language !== "en" && !choices.strongEncoder;
  return { ...termEncodingFor(language, encoders, choices), ...(isTranslating && ACROSS_LANGUAGES) };
}
