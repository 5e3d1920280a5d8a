import { baseLanguage } from "../common/text.js";

/** The pretrained models that a deployment builds on: each a name on the hub, or the absolute path of a folder. */
export interface PretrainedChoices {
  encoder?: string;
}

export function sentenceEncoderFor(language: string, { encoder }: PretrainedChoices): string {
  if (encoder) return encoder;
  return baseLanguage(language) === "en"
    ? "sentence-transformers/all-MiniLM-L6-v2"
    : "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
}
