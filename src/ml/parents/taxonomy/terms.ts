import type { CheckpointSource } from "../../hub/hub.js";
import { SentenceEncoder } from "../../encoder/sentence-encoder.js";
import { TextVectors } from "../../encoder/text-vectors.js";
import type { TrainedModel } from "../../trained-model.js";
import { meanDirection } from "../../vectors.js";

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
    readonly quick: TextVectors,
    private readonly strong: TextVectors | undefined,
  ) {}

  static async load(
    { encoder, strongEncoder }: { encoder: string; strongEncoder?: string },
    source: CheckpointSource,
    parts?: TrainedModel["parts"],
  ): Promise<TermEncoder> {
    return new TermEncoder(
      new TextVectors(await SentenceEncoder.load(encoder, source), parts),
      strongEncoder
        ? new TextVectors(await SentenceEncoder.load(strongEncoder, source, "int8"), parts, {
            name: "strong",
            centred: true,
          })
        : undefined,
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
    const quick = await this.quick[keeping](texts(), async (fraction) => onProgress?.(quickShare * fraction));
    const strong =
      (await this.strong?.[keeping](texts(STRONG_CHARACTERS), async (fraction) =>
        onProgress?.(quickShare + (1 - quickShare) * fraction),
      )) ?? quick;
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
    return { ...this.quick.toParts(), ...this.strong?.toParts() };
  }
}
