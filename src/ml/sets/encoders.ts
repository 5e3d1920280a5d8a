import type { EncoderContext } from "../encoder/vector-store.js";
import { type Cloze, MaskedModel } from "../encoder/masked-model.js";
import { type Encoder, openEncoder, remembering } from "../encoder/encoder.js";
import type { Pooling } from "../encoder/pooling.js";
import type { Language } from "../language/language.js";
import { loadLanguage, type SupportedLanguage } from "../language/supported.js";
import type { TrainedModel } from "../trained-model.js";
import { CLASS_WORDS, type ClassWords, clozeOf } from "./cloze-patterns.js";
import { MaskVectors } from "./mask-vectors.js";

/** In characters. */
const LONGEST_PROBED_NAME = 40;

export interface ExpanderModels {
  language: SupportedLanguage;
  maskedModel: string;
  encoder: string;
}

/** The frozen models, with the vectors that they have given so far. */
export class Encoders {
  private constructor(
    readonly language: Language,
    readonly classWords: ClassWords,
    readonly masks: MaskVectors,
    readonly texts: Encoder,
  ) {}

  static async load(
    models: ExpanderModels,
    context: EncoderContext,
    parts?: TrainedModel["parts"],
    pooling?: Pooling,
  ): Promise<Encoders> {
    return new Encoders(
      await loadLanguage(models.language),
      CLASS_WORDS[models.language],
      new MaskVectors(await MaskedModel.load(models.maskedModel, context), parts),
      remembering(await openEncoder(models.encoder, context, "fp32", pooling)),
    );
  }

  /** What class the masked model puts a name in, which needs no document. A product's title is too long to ask about. */
  classProbes(name: string): Cloze[] {
    if (name.length > LONGEST_PROBED_NAME) return [];
    return this.language.classProbes.map((pattern) => clozeOf(pattern, "Y", name));
  }
}
