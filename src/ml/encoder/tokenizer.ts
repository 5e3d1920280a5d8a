import { readFileSync } from "node:fs";
import { join } from "node:path";
import tokenizers from "tokenizers";
import type { Stretch } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { CHECKPOINT_FILES, hasOnlyVocabulary, VOCABULARY_FILES } from "../hub/model-files.js";

/** The input of a transformer, special tokens included. */
export interface Sequence {
  ids: readonly number[];
  /** Where the second text of a pair begins. */
  secondFrom?: number;
}

export interface Token extends Stretch {
  id: number;
}

export type Frame = Record<"opening" | "between" | "closing", number[]>;

export class Tokenizer {
  readonly #frames: Partial<Record<1 | 2, Promise<Frame>>> = {};
  readonly #native: tokenizers.Tokenizer;

  constructor(folder: string) {
    this.#native = hasOnlyVocabulary(folder)
      ? wordPieceTokenizer(folder)
      : tokenizers.Tokenizer.fromFile(join(folder, CHECKPOINT_FILES.tokenizer));
    this.#native.disablePadding();
    this.#native.disableTruncation();
  }

  /** The model's own special tokens around one text, or around a pair and between its texts. */
  frame(texts: 1 | 2): Promise<Frame> {
    return (this.#frames[texts] ??= this.#readFrame(texts));
  }

  async #readFrame(texts: 1 | 2): Promise<Frame> {
    // Any text will do, since only the tokens around it are kept.
    const encoding = await this.#native.encode("a", texts === 2 ? "a" : null);
    const ids = encoding.getIds();
    const isSpecial = encoding.getSpecialTokensMask();
    const first = isSpecial.indexOf(0);
    const last = isSpecial.lastIndexOf(0);
    const frame = {
      opening: ids.slice(0, first),
      between: ids.filter((_, place) => isSpecial[place] && first < place && place < last),
      closing: ids.slice(last + 1),
    };
    if (frame.opening.length > 0 && frame.closing.length > 0) return frame;
    throw new Refusal("MODEL_UNAVAILABLE", "The pretrained model's tokenizer puts no special tokens around a text.");
  }

  maskId(): number {
    const id = this.#native.tokenToId("<mask>") ?? this.#native.tokenToId("[MASK]");
    if (id === null) throw new Refusal("MODEL_UNAVAILABLE", "The pretrained model has neither [MASK] nor <mask>.");
    return id;
  }

  tokenOf(id: number): string {
    return this.#native.idToToken(id) ?? "";
  }

  /** Each text's own tokens. */
  async ids(texts: readonly string[]): Promise<number[][]> {
    const encodings = await this.#native.encodeBatch(texts.map(withoutBracketedTokens), { addSpecialTokens: false });
    return encodings.map((encoding) => encoding.getIds());
  }

  /** The text's own tokens, with offsets in UTF-16 units. */
  async tokens(text: string): Promise<Token[]> {
    const encoding = await this.#native.encode(withoutBracketedTokens(text), null, { addSpecialTokens: false });
    // The library counts code points.
    const offsets = [0];
    for (const character of text) offsets.push(offsets[offsets.length - 1] + character.length);
    const ids = encoding.getIds();
    return encoding
      .getOffsets()
      .map(([start, end], index) => ({ id: ids[index], start: offsets[start], end: offsets[end] }));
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

/** BERT's own tokenizer. */
function wordPieceTokenizer(folder: string): tokenizers.Tokenizer {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  const { do_lower_case: lowercase = true } = JSON.parse(read(VOCABULARY_FILES.settings)) as Record<string, boolean>;
  const pieces = read(VOCABULARY_FILES.vocabulary).split(/\r?\n/);
  const vocabulary = Object.fromEntries(pieces.map((piece, id) => [piece, id]));
  const tokenizer = new tokenizers.Tokenizer(tokenizers.WordPiece.init(vocabulary, { unkToken: "[UNK]" }));
  tokenizer.setNormalizer(tokenizers.bertNormalizer({ lowercase, stripAccents: lowercase }));
  tokenizer.setPreTokenizer(tokenizers.bertPreTokenizer());
  tokenizer.setPostProcessor(tokenizers.bertProcessing(["[SEP]", vocabulary["[SEP]"]], ["[CLS]", vocabulary["[CLS]"]]));
  return tokenizer;
}

/** A space in place of its bracket keeps a user's "[MASK]" from being taken for ours. */
function withoutBracketedTokens(text: string): string {
  return text.replaceAll(/\[(?=[A-Z]{3,4}\])/g, " ");
}
