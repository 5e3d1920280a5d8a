// A taxonomy made ready for tagging, and the evidence that it alone gives of a document's subjects.
import { mapInTurns } from "../../processes/turns.js";
import { type Concept, type ConceptProfiles, openingNamesOf, profileConcepts } from "../classes/concept-profiles.js";
import { descriptionGrams, Rarity, wordGrams } from "../classes/ngrams.js";
import { highestBySlot, taxonomySignals } from "../classes/signals.js";
import { SparseTable } from "../classes/sparse-table.js";
import type { Encoder } from "../encoder/encoder.js";
import { dotProducts } from "../encoder/matrix-product.js";
import { Linker } from "../linking/linker.js";
import { logShare } from "../probability/log-share.js";
import { dot, meanOf, softmax, stack } from "../vectors.js";
import type { NameReader, Naming, Reading } from "./reading.js";

/** Multiplies a passage's cosines before the concepts share it out. */
const SHARPNESS = 20;
/** Two passages with this cosine are taken to be on one subject. */
const SAME_SUBJECT = 0.5;

/** A text on a concept is seldom more than this many times closer to its name than to that of any relative. */
const USUAL_LEAD = 2;

export const TEXT_SIGNALS = [
  // Cosines: of the whole document, and then of its parts.
  "closestName",
  "profile",
  "parentBranch",
  "closestChild",
  "opening",
  "closestPassage",
  // The most that the concept gets of any passage, and what it gets of the typical ones together.
  "passageShare",
  "meanShare",
  // The most that it gets of a passage that is unlike the others, as in a newsletter.
  "digression",
  // The words of its name and of its definition, in any order.
  "nameWords",
  "definitionWords",
  // The places that name it.
  "namingRate",
  "namedInTitle",
  "childNamings",
  "isLeaf",
  // How far its name is closer than the concepts around it explain, as an organ among keyboards is to a text on transplants.
  "otherSense",
] as const;

/** Each has a number for every concept's slot. */
export type TextSignals = Record<(typeof TEXT_SIGNALS)[number], Float32Array>;

export class Subjects {
  readonly findNames: NameReader;

  private constructor(
    readonly encoder: Encoder,
    readonly taxonomy: ConceptProfiles,
    private readonly words: Record<"label" | "definition", SparseTable>,
    language: string,
  ) {
    const { concepts, parents } = taxonomy;
    const linker = new Linker(
      concepts.map((concept, slot) => ({
        id: slot,
        kind: "concept",
        names: openingNamesOf(concept),
        context: [concepts[parents[slot]].label, concept.definition ?? ""].join("\n"),
      })),
      language,
    );
    this.findNames = (text) => linker.link(text);
  }

  /** There must be at least one concept. */
  static async of(concepts: readonly Concept[], encoder: Encoder, language: string): Promise<Subjects> {
    const taxonomy = await profileConcepts(concepts, encoder);
    const labels = await mapInTurns(concepts, ({ label }) => wordGrams(label));
    const definitions = await mapInTurns(concepts, (concept) =>
      descriptionGrams([...openingNamesOf(concept), concept.definition ?? ""].join(". ")),
    );
    const rarity = Rarity.among(definitions);
    const shares = labels.map((grams) => [
      { buckets: grams, values: rarity.vectorOf(grams).values.map((value) => value ** 2) },
    ]);
    const words = {
      label: SparseTable.of(shares),
      definition: SparseTable.of(definitions.map((grams) => [rarity.vectorOf(grams)])),
    };
    return new Subjects(encoder, taxonomy, words, language);
  }

  async signalsOf(reading: Reading): Promise<TextSignals> {
    const { taxonomy, words } = this;
    const { concepts, names, parents, isLeaf, profiles, width } = taxonomy;
    const [whole] = (await taxonomySignals([reading], taxonomy)) as TextSignals[];
    const vectors = [...reading.passageVectors, ...reading.asideVectors];
    const toNames = await dotProducts(stack(vectors), names.vectors, width);
    const passages = (await dotProducts(stack(vectors), profiles, width)).map((toProfiles, place) =>
      highestBySlot(toNames[place], names.slots, concepts.length).map(
        (toName, slot) => (toName + toProfiles[slot]) / 2,
      ),
    );
    const shares = passages.map((cosines) => softmax(cosines.map((cosine) => SHARPNESS * cosine)));
    const apartness = apartnessOf(vectors);

    const { descriptionGrams: buckets, emphasis, passageCount } = reading;
    // From 0 to 1, for a word that every passage has.
    const presence = { buckets, values: emphasis.map((value) => value / (1 + Math.log(passageCount))) };
    const named = (valueOf: (naming: Naming) => number): Float32Array => {
      const values = new Float32Array(concepts.length);
      for (const [slot, naming] of reading.namings) values[slot] = valueOf(naming);
      return values;
    };
    const namingRate = named(({ count }) => Math.sqrt(Math.min(1, count / passageCount)));
    // A root stands as its own parent.
    const ofBestChild = (values: Float32Array): Float32Array =>
      highestBySlot(
        values.map((value, slot) => (parents[slot] === slot ? 0 : value)),
        parents,
        concepts.length,
      );
    return {
      ...whole,
      closestChild: ofBestChild(whole.profile).map((cosine, slot) => Math.max(0, cosine - whole.profile[slot])),
      opening: passages[0],
      closestPassage: highestOf(passages),
      passageShare: highestOf(shares).map(logShare),
      meanShare: meanOf(shares.slice(0, reading.passageVectors.length)).map(logShare),
      digression: highestOf(shares.map((share, place) => share.map((value) => Math.sqrt(value) * apartness[place]))),
      nameWords: words.label.times(presence),
      definitionWords: words.definition.times(presence).map(Math.log1p),
      namingRate,
      namedInTitle: named(({ isInTitle }) => Number(isInTitle)),
      childNamings: ofBestChild(namingRate),
      isLeaf,
      otherSense: closestRelatives(whole.closestName, parents).map((cosine, slot) =>
        parents[slot] === slot ? 0 : unexplainedShare(whole.closestName[slot], cosine),
      ),
    };
  }
}

function unexplainedShare(own: number, ofRelative: number): number {
  return own > USUAL_LEAD * ofRelative ? 1 - (USUAL_LEAD * ofRelative) / own : 0;
}

/** For each concept below the top: the highest cosine among its parent, grandparent, siblings and children. */
function closestRelatives(cosines: Float32Array, parents: Int32Array): Float32Array {
  const [bestChild, secondChild] = [new Float32Array(cosines.length), new Float32Array(cosines.length)];
  parents.forEach((parent, slot) => {
    if (parent === slot) return;
    secondChild[parent] = Math.max(secondChild[parent], Math.min(bestChild[parent], cosines[slot]));
    bestChild[parent] = Math.max(bestChild[parent], cosines[slot]);
  });
  return cosines.map((own, slot) => {
    const parent = parents[slot];
    const bestSibling = own < bestChild[parent] ? bestChild[parent] : secondChild[parent];
    return Math.max(cosines[parent], cosines[parents[parent]], bestSibling, bestChild[slot]);
  });
}

/** For each passage: 1 if it is unlike every other, down to 0. An only passage stands apart from nothing. */
function apartnessOf(vectors: readonly Float32Array[]): number[] {
  if (vectors.length === 1) return [0];
  return vectors.map((own, place) => {
    const closest = Math.max(0, ...vectors.map((other, index) => (index === place ? 0 : dot(own, other))));
    return Math.max(0, 1 - closest / SAME_SUBJECT);
  });
}

function highestOf(rows: readonly Float32Array[]): Float32Array {
  return rows.reduce((highest, row) => highest.map((value, slot) => Math.max(value, row[slot])));
}
