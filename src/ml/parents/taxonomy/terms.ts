import type { EncoderContext } from "../../encoder/vector-store.js";
import { type Encoder, openEncoder, remembering } from "../../encoder/encoder.js";
import { bufferOf, bytesOf, type TrainedModel } from "../../trained-model.js";
import { addInto, meanDirection, meanOf, normalise } from "../../vectors.js";

/** The strong encoder is slow, and a definition says what a thing is in its first words. */
const STRONG_CHARACTERS = 240;
/** Of the progress that is reported, when there is a strong encoder too. */
const QUICK_SHARE = 0.2;

/** All that a model sees of a concept or a query. */
export interface Term {
  label: string;
  definition?: string | null;
}

export interface EncodedTerm extends Term {
  /** The frozen feature vector. The label counts apart from the definition, which would otherwise drown it. */
  vector: Float32Array;
  /** For the reranker: the label alone, and with the definition. With no strong encoder, they are the quick one's. */
  strong: { label: Float32Array; text: Float32Array };
}

/** A quick sentence encoder and, for a reranker, a stronger one. */
export class TermEncoder {
  private constructor(
    readonly quick: Encoder,
    private readonly strong: Encoder | undefined,
    /** What the strong vectors of the first terms have in common. */
    private centre?: Float32Array,
  ) {}

  static async load(
    { encoder, strongEncoder }: { encoder: string; strongEncoder?: string },
    context: EncoderContext,
    parts?: TrainedModel["parts"],
  ): Promise<TermEncoder> {
    return new TermEncoder(
      remembering(await openEncoder(encoder, context)),
      strongEncoder ? await openEncoder(strongEncoder, context, "int8") : undefined,
      parts && strongEncoder ? new Float32Array(bufferOf(parts["strong/centre"])) : undefined,
    );
  }

  /** Concepts' vectors are remembered; queries' are needed once. */
  async encode<T extends Term>(
    terms: readonly T[],
    keeping: "remember" | "once",
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<(T & EncodedTerm)[]> {
    const quickShare = this.strong ? QUICK_SHARE : 1;
    // Two texts for each term: its label, and its label with its definition.
    const texts = (length?: number): string[] =>
      terms.flatMap(({ label, definition }) => [
        label,
        definition ? `${label}: ${definition.slice(0, length).toWellFormed()}` : label,
      ]);
    const keep = keeping === "remember";
    const quick = await this.quick.encode(texts(), {
      keep,
      onProgress: async (fraction) => onProgress?.(quickShare * fraction),
    });
    const uncentred = await this.strong?.encode(texts(STRONG_CHARACTERS), {
      keep,
      onProgress: async (fraction) => onProgress?.(quickShare + (1 - quickShare) * fraction),
    });
    const strong = uncentred ? this.#centred(uncentred) : quick;
    return terms.map((term, index) => {
      const labelAt = 2 * index;
      const textAt = labelAt + 1;
      return {
        ...term,
        vector: term.definition ? meanDirection([quick[labelAt], quick[textAt]]) : quick[labelAt],
        strong: { label: strong[labelAt], text: strong[textAt] },
      };
    });
  }

  toParts(): TrainedModel["parts"] {
    return this.centre ? { "strong/centre": bytesOf(this.centre) } : {};
  }

  #centred(vectors: Float32Array[]): Float32Array[] {
    const distinct = [...new Set(vectors)];
    const centred = new Map(
      distinct.map((vector) => [vector, normalise(addInto(vector.slice(), (this.centre ??= meanOf(distinct)), -1))]),
    );
    return vectors.map((vector) => centred.get(vector) as Float32Array);
  }
}
