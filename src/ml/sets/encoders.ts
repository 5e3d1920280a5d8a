import type { CheckpointSource } from "../hub/hub.js";
import { type Cloze, MaskedModel } from "../encoder/masked-model.js";
import { SentenceEncoder } from "../encoder/sentence-encoder.js";
import { TextVectors } from "../encoder/text-vectors.js";
import type { Language } from "../language/language.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import type { TrainedModel } from "../trained-model.js";
import { clozeOf } from "./class-names.js";
import { MaskVectors } from "./mask-vectors.js";

export interface ExpanderModels {
  language: SupportedLanguage;
  maskedModel: string;
  encoder: string;
}

/** The frozen models, with the vectors that they have given so far. */
export class Encoders {
  private constructor(
    readonly language: Language,
    readonly masks: MaskVectors,
    readonly texts: TextVectors,
  ) {}

  static async load(
    models: ExpanderModels,
    source: CheckpointSource,
    parts?: TrainedModel["parts"],
  ): Promise<Encoders> {
    return new Encoders(
      await loadLanguage(models.language),
      new MaskVectors(await MaskedModel.load(models.maskedModel, source), parts),
      new TextVectors(await SentenceEncoder.load(models.encoder, source), parts),
    );
  }

  /** What class the masked model puts a name in, which needs no document. */
  classProbes(name: string): Cloze[] {
    return this.language.classProbes.map((pattern) => clozeOf(pattern, "Y", name));
  }

  /** Stands in for a mention of a name that has none: the place of its neighbour in a list. */
  siblingProbe(name: string): Cloze {
    return clozeOf(this.language.siblingProbe, "Y", name);
  }

  probes(name: string): Cloze[] {
    return [...this.classProbes(name), this.siblingProbe(name)];
  }
}
