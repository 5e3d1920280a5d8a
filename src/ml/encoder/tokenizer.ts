import { join } from "node:path";
import tokenizers from "tokenizers";
import { CHECKPOINT_FILES } from "./checkpoint.js";

/** The input of a transformer, special tokens included. */
export interface Sequence {
  ids: readonly number[];
  /** Where the second text of a pair begins. */
  secondFrom?: number;
}

export class Tokenizer {
  readonly #native: tokenizers.Tokenizer;

  constructor(folder: string) {
    this.#native = tokenizers.Tokenizer.fromFile(join(folder, CHECKPOINT_FILES.tokenizer));
    this.#native.disablePadding();
    this.#native.disableTruncation();
  }

  /** Each text between its opening and closing tokens, cut to `maxTokens`. */
  async sequences(texts: readonly string[], maxTokens: number): Promise<Sequence[]> {
    const encodings = await this.#native.encodeBatch([...texts]);
    return encodings.map((encoding) => {
      const ids = encoding.getIds();
      return { ids: ids.length > maxTokens ? [...ids.slice(0, maxTokens - 1), ...ids.slice(-1)] : ids };
    });
  }
}
