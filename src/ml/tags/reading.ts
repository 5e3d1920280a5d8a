// Reading a document. Words and names are taken from all of it, and sentence vectors from a few passages.
import { groupBy } from "../../common/collections.js";
import type { Stretch } from "../../common/names.js";
import { onOneLine } from "../../common/text.js";
import { mapInTurns } from "../../processes/turns.js";
import { type EncodedItem, openingOf } from "../classes/items.js";
import { descriptionGrams, type Grams, wordGrams } from "../classes/ngrams.js";
import type { EncodeOptions, Encoder } from "../encoder/encoder.js";
import type { Link } from "../linking/linker.js";
import { addInto, meanOf, normalise } from "../vectors.js";
import { chooseAsides, chooseToEncode, countsOf, passagesOf } from "./passages.js";
import { MAX_SPANS } from "./settings.js";

/** In the document's vector. The mean of its passages has a weight of 1. */
const WEIGHTS = { title: 0.2, opening: 0.7 };
/** A longer text keeps its most frequent n-grams. */
const MAX_GRAMS = 4000;

export interface Text {
  title: string | null;
  text: string;
}

/** Where a text names concepts, each by its slot. */
export type NameReader = (text: string) => Link[];

/** How a document names one concept. */
export interface Naming {
  count: number;
  isInTitle: boolean;
  /** The first few. */
  spans: Stretch[];
}

/** To the classifier's parts it is an item, whose name is its title and opening. */
export interface Reading extends EncodedItem {
  emphasis: Float32Array;
  passageCount: number;
  /** The first is of the opening, with the title. */
  passageVectors: Float32Array[];
  /** Of passages that are not typical of it. */
  asideVectors: Float32Array[];
  /** By slot. */
  namings: Map<number, Naming>;
}

export async function readDocuments(
  documents: readonly Text[],
  { encoder, findNames }: { encoder: Encoder; findNames: NameReader },
  options?: EncodeOptions,
): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const document of documents) {
    const { text } = document;
    const title = openingOf(document.title ?? "");
    const stretches = passagesOf(text);
    const passages = stretches.map(({ start, end }) => onOneLine(text.slice(start, end)));
    const grams = await mapInTurns(passages, descriptionGrams);
    const words = await mapInTurns(passages, wordGrams);
    const links = findNames(text);
    const chosen = chooseToEncode(grams);
    const asides = chooseAsides(words, slotsByPassage(links, stretches), chosen);

    const opening = `${title}\n${passages.at(0) ?? ""}`.trim();
    const texts = [title || opening, opening, ...[...chosen.slice(1), ...asides].map((place) => passages[place])];
    const [titleVector, ...passageVectors] = await encoder.encode(texts, options);
    const asideVectors = passageVectors.splice(passageVectors.length - asides.length);
    const vector = addInto(meanOf(passageVectors), passageVectors[0], WEIGHTS.opening);
    readings.push({
      name: title,
      vector: normalise(addInto(vector, titleVector, WEIGHTS.title)),
      nameGrams: descriptionGrams(opening),
      ...frequentGrams(words, grams),
      passageCount: passages.length,
      passageVectors,
      asideVectors,
      namings: namingsOf(findNames(title), links),
    });
  }
  return readings;
}

/** Both lists are in reading order. */
function slotsByPassage(links: Link[], passages: Stretch[]): number[][] {
  let next = 0;
  return passages.map(({ end }) => {
    const first = next;
    while (next < links.length && links[next].start < end) next++;
    return links.slice(first, next).map(({ id }) => id);
  });
}

/** Every word, and the pairs of words that several passages have. */
function frequentGrams(words: Grams[], grams: Grams[]): Pick<Reading, "descriptionGrams" | "emphasis"> {
  const isWord = countsOf(words);
  const kept = [...countsOf(grams)]
    .filter(([bucket, count]) => count > 1 || isWord.has(bucket))
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_GRAMS);
  return {
    descriptionGrams: Int32Array.from(kept, ([bucket]) => bucket),
    emphasis: Float32Array.from(kept, ([, count]) => 1 + Math.log(count)),
  };
}

function namingsOf(inTitle: Link[], inText: Link[]): Map<number, Naming> {
  const titleSlots = new Set(inTitle.map(({ id }) => id));
  const bySlot = groupBy(inText, ({ id }) => id);
  const namings = [...titleSlots, ...bySlot.keys()].map((slot): [number, Naming] => {
    const places = bySlot.get(slot) ?? [];
    const spans = places.slice(0, MAX_SPANS).map(({ start, end }) => ({ start, end }));
    return [slot, { count: places.length, isInTitle: titleSlots.has(slot), spans }];
  });
  return new Map(namings);
}
