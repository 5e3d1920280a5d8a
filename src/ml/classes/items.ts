import { textOfHtml } from "../../common/html.js";
import { mapInTurns } from "../../processes/turns.js";
import { type EncodeOptions, type Encoder, openEncoder } from "../encoder/encoder.js";
import type { Pooling } from "../encoder/pooling.js";
import type { EncoderContext } from "../encoder/vector-store.js";
import { addInto, normalise } from "../vectors.js";
import { descriptionGrams, type Grams, nameGrams } from "./ngrams.js";
import { ENCODED_LENGTH } from "./settings.js";

/** The name's weight is 1. The two are encoded apart, or a long description would drown the name. */
const DESCRIPTION_WEIGHT = 0.7;

export interface Item {
  name: string;
  description: string | null;
}

/** All that the classifier sees of an item. */
export interface EncodedItem {
  /** As much of it as is encoded. */
  name: string;
  /** Of its name and description together, with length 1. */
  vector: Float32Array;
  nameGrams: Grams;
  descriptionGrams: Grams;
  /** For a long text: how much each of those counts. */
  emphasis?: Float32Array;
}

/** In 8-bit integers, since encoding takes most of the time. */
export function loadEncoder(name: string, context: EncoderContext, pooling?: Pooling): Promise<Encoder> {
  return openEncoder(name, context, "int8", pooling);
}

/** As much of a text as is encoded. The cut may split a surrogate pair, hence `toWellFormed`. */
export function openingOf(text: string): string {
  return text.slice(0, ENCODED_LENGTH).toWellFormed();
}

function plainText(description: string | null): string {
  return textOfHtml(description ?? "")
    .replaceAll(/\s+/g, " ")
    .trim();
}

export async function encodeItems(
  items: readonly Item[],
  encoder: Encoder,
  options?: EncodeOptions,
): Promise<EncodedItem[]> {
  const names = items.map(({ name }) => openingOf(name));
  const descriptions = await mapInTurns(items, ({ description }) => plainText(description));
  const texts = [...names, ...descriptions.filter(Boolean).map(openingOf)];
  const vectors = await encoder.encode(texts, options);
  const vectorOf = new Map(texts.map((text, index) => [text, vectors[index]]));
  return mapInTurns(descriptions, (description, index) => {
    const vector = (vectorOf.get(names[index]) as Float32Array).slice();
    if (description) addInto(vector, vectorOf.get(openingOf(description)) as Float32Array, DESCRIPTION_WEIGHT);
    return {
      name: names[index],
      vector: normalise(vector),
      nameGrams: nameGrams(names[index]),
      descriptionGrams: descriptionGrams(description),
    };
  });
}
