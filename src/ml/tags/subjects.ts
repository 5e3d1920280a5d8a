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
import { addInto, dot, meanDirection, rowsOf, softmax, stack } from "../vectors.js";
import type { NameReader, Naming, Reading } from "./reading.js";

/** Multiplies a passage's cosines before the concepts share it out. */
const SHARPNESS = 20;
/** Two passages with this cosine are taken to be on one subject. */
const SAME_SUBJECT = 0.5;

export const TEXT_SIGNALS = [
  // Cosines: of the whole document, and then of its parts.
  "closestName",
  "profile",
  "parentBranch",
  "closestChild",
  "title",
  "opening",
  "closestPassage",
  // The most that the concept gets of any passage, and what it gets of them all.
  "passageShare",
  "meanShare",
  // The most that it gets of a passage that is unlike the others, as in a newsletter.
  "digression",
  // The words of its name and of its definition, in any order.
  "nameInName",
  "nameWords",
  "definitionWords",
  // The places that name it.
  "isNamed",
  "logNamings",
  "namingRate",
  "namedInTitle",
  "namedInOpening",
  "namedAndAlike",
  "childNamings",
  // The concept itself.
  "isLeaf",
  "isRoot",
  "centrality",
] as const;

/** Each has a number for every concept's slot. */
export type TextSignals = Record<(typeof TEXT_SIGNALS)[number], Float32Array>;

export class Subjects {
  readonly findNames: NameReader;

  private constructor(
    readonly encoder: Encoder,
    readonly taxonomy: ConceptProfiles,
    /** How like the other concepts each is. A central one is like any text. */
    private readonly centrality: Float32Array,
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
    const { profiles, width } = taxonomy;
    const [centrality] = await dotProducts(meanDirection(rowsOf(profiles, width)), profiles, width);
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
    return new Subjects(encoder, taxonomy, centrality, words, language);
  }

  async signalsOf(reading: Reading): Promise<TextSignals> {
    const { taxonomy, centrality, words } = this;
    const { concepts, parents, isLeaf, profiles, width } = taxonomy;
    const [whole] = (await taxonomySignals([reading], taxonomy)) as Required<TextSignals>[];
    const vectors = stack([reading.titleVector, ...reading.passageVectors]);
    const [title, ...passages] = await dotProducts(vectors, profiles, width);
    const shares = passages.map((cosines) => softmax(cosines.map((cosine) => SHARPNESS * cosine)));
    const apartness = apartnessOf(reading.passageVectors);
    const closestPassage = highestOf(passages);

    const { descriptionGrams: buckets, emphasis, passageCount } = reading;
    // From 0 to 1, for a word that every passage has.
    const presence = { buckets, values: emphasis.map((value) => value / (1 + Math.log(passageCount))) };
    const named = (valueOf: (naming: Naming, slot: number) => number | boolean): Float32Array => {
      const values = new Float32Array(concepts.length);
      for (const [slot, naming] of reading.namings) values[slot] = Number(valueOf(naming, slot));
      return values;
    };
    const namingRate = named(({ count }) => Math.sqrt(Math.min(1, count / passageCount)));
    const isRoot = Float32Array.from(parents, (parent, slot) => Number(parent === slot));
    const ofBestChild = (values: Float32Array): Float32Array =>
      highestBySlot(
        values.map((value, slot) => value * (1 - isRoot[slot])),
        parents,
        concepts.length,
      );
    return {
      ...whole,
      closestChild: ofBestChild(whole.profile).map((cosine, slot) => Math.max(0, cosine - whole.profile[slot])),
      title,
      opening: passages[0],
      closestPassage,
      passageShare: highestOf(shares).map(logShare),
      meanShare: shares.reduce((total, share) => addInto(total, share)).map((total) => logShare(total / shares.length)),
      digression: highestOf(shares.map((share, place) => share.map((value) => Math.sqrt(value) * apartness[place]))),
      nameWords: words.label.times(presence),
      definitionWords: words.definition.times(presence).map(Math.log1p),
      isNamed: named(() => true),
      // Past a few dozen, more of them only say that the text is long.
      logNamings: named(({ spans }) => Math.log1p(spans.length)),
      namingRate,
      namedInTitle: named(({ isInTitle }) => isInTitle),
      namedInOpening: named(({ isInOpening }) => isInOpening),
      namedAndAlike: named((_, slot) => closestPassage[slot]),
      childNamings: ofBestChild(namingRate),
      isLeaf,
      isRoot,
      centrality,
    };
  }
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
