// Filing with no examples: the log odds of each concept against "none of them", from the taxonomy alone.
import { mean, unique } from "../../../common/collections.js";
import { RecentlyUsed } from "../../../common/recently-used.js";
import type { Encoder } from "../../encoder/encoder.js";
import { dot, meanDirection, topIndices } from "../../vectors.js";
import type { ConceptProfiles } from "../concept-profiles.js";
import type { EncodedItem } from "../items.js";
import { roughScores, type Signals } from "../signals.js";
import { ConceptWords } from "./concept-words.js";
import { logOddsOf, type ShippedWeights } from "./shipped-weights.js";
import { titleOf } from "./title.js";
import { type Comparison, type Features, titleFeatures } from "./title-features.js";

/** So many concepts are compared with an item word by word. */
const CLOSELY_READ = 30;
/** The others keep their rough order, with log odds below this. */
const UNREAD_LOG_ODDS = -8;
/** A catalogue uses the same words again and again. */
const WORDS_IN_MEMORY = 10_000;

const GENERAL_WORDS = ["products", "equipment", "supplies", "accessories", "goods"];

/** How much the leaves' labels name departments, such as "Lighting Equipment", and not things. */
async function generalityOf({ names, isLeaf, width }: ConceptProfiles, encoder: Encoder): Promise<number> {
  const general = meanDirection(await encoder.encode(GENERAL_WORDS, { keep: true }));
  // A concept's first name is its label.
  const rows = [...names.slots.keys()].filter(
    (row) => isLeaf[names.slots[row]] && names.slots[row - 1] !== names.slots[row],
  );
  return mean(rows.map((row) => dot(general, names.vectors.subarray(row * width, (row + 1) * width)))) || 0;
}

export class TitleReader {
  readonly #titleWords = new RecentlyUsed<string, Float32Array>(WORDS_IN_MEMORY);

  private constructor(
    readonly taxonomy: ConceptProfiles,
    readonly words: ConceptWords,
    readonly generality: number,
    readonly encoder: Encoder,
    private readonly weights: ShippedWeights,
  ) {}

  static async of(taxonomy: ConceptProfiles, encoder: Encoder, weights: ShippedWeights): Promise<TitleReader> {
    return new TitleReader(
      taxonomy,
      await ConceptWords.of(taxonomy),
      await generalityOf(taxonomy, encoder),
      encoder,
      weights,
    );
  }

  /** Each item's shortlist, with its features. `signals` are those of the taxonomy alone. */
  async compare(
    items: readonly EncodedItem[],
    signals: readonly Signals[],
  ): Promise<(Comparison & { features: Features[] })[]> {
    const { taxonomy, words, generality } = this;
    const comparisons = items.map((item, index): Comparison => {
      const rough = roughScores(signals[index], taxonomy.concepts.length);
      return {
        item,
        title: titleOf(item.name),
        signals: signals[index],
        rough,
        slots: topIndices(rough, CLOSELY_READ),
      };
    });
    const vectorOf = await this.#vectorsFor(comparisons);
    return comparisons.map((one) => ({
      ...one,
      features: titleFeatures(one, { taxonomy, words, generality, vectorOf }),
    }));
  }

  /** For each item, by slot. */
  async logOdds(items: readonly EncodedItem[], signals: readonly Signals[]): Promise<Float32Array[]> {
    return (await this.compare(items, signals)).map(({ rough, slots, features }) => {
      const logOdds = rough.map((score) => UNREAD_LOG_ODDS + score - rough[slots[0]]);
      slots.forEach((slot, place) => {
        logOdds[slot] = Math.max(logOdds[slot], logOddsOf(features[place], this.weights));
      });
      return logOdds;
    });
  }

  async #vectorsFor(comparisons: readonly Comparison[]): Promise<(text: string) => Float32Array> {
    const vectors = new Map<string, Float32Array | undefined>();
    const encode = async (texts: string[], keep: boolean): Promise<void> => {
      const missing = unique(texts).filter((text) => !vectors.get(text));
      (await this.encoder.encode(missing, { keep })).forEach((vector, place) => vectors.set(missing[place], vector));
    };
    const readings = unique(comparisons.flatMap(({ slots }) => slots)).flatMap(this.words.readingsOf);
    await encode(
      readings.flatMap(({ words }) => words),
      true,
    );
    const titleWords = comparisons.flatMap(({ title }) => title.words).filter((word) => !vectors.has(word));
    for (const word of titleWords) vectors.set(word, this.#titleWords.get(word));
    await encode(titleWords, false);
    const vectorOf = (text: string): Float32Array => vectors.get(text) as Float32Array;
    for (const word of titleWords) this.#titleWords.set(word, vectorOf(word));
    return vectorOf;
  }
}
