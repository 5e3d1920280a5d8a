import { RecentlyUsed } from "../../common/recently-used.js";
import { Refusal } from "../../common/refusal.js";
import { fingerprintOf } from "../hub/fingerprint.js";
import type { CheckpointSource } from "../hub/hub.js";
import { dot, rowsOf } from "../vectors.js";
import type { Tokenizer } from "./tokenizer.js";
import { Transformer } from "./transformer.js";

const HEAD = "classifier";

const loaded = new RecentlyUsed<string, TokenClassifier>(1);

/** A frozen model that gives each word of a text a label. */
export class TokenClassifier {
  readonly labels: readonly string[];
  readonly tokenizer: Tokenizer;
  readonly #weights: Float32Array[];
  readonly #biases: Float32Array;

  private constructor(
    private readonly transformer: Transformer,
    readonly fingerprint: string,
  ) {
    const { weight, bias } = transformer.weights.affine(HEAD);
    this.labels = transformer.weights.labels;
    this.tokenizer = transformer.tokenizer;
    this.#weights = rowsOf(weight.data, transformer.width);
    this.#biases = bias.data;
  }

  static load(model: string, source: CheckpointSource): Promise<TokenClassifier> {
    return loaded.obtain(model, async () => {
      const transformer = await Transformer.load(model, source, { precision: "int8" });
      if (transformer.weights.has(`${HEAD}.weight`))
        return new TokenClassifier(transformer, await fingerprintOf(model, transformer.folder));
      throw new Refusal("MODEL_UNAVAILABLE", `${model} does not label words: it has no token classification head.`);
    });
  }

  /** Takes the tokens of each word, and gives each word's logits, which are those of its first token. */
  async logits(words: readonly (readonly number[])[]): Promise<Float32Array[]> {
    const { opening, closing } = await this.tokenizer.frame(1);
    const ids = [...opening];
    const firstTokens = words.map((tokens) => ids.push(...tokens) - tokens.length);
    const [logits] = await this.transformer.encode([{ ids: [...ids, ...closing] }], (states) =>
      firstTokens.map((token) => this.#biases.map((bias, label) => bias + dot(this.#weights[label], states[token]))),
    );
    return logits;
  }
}
