// Every label and synonym of a taxonomy, searched by meaning and by spelling.
import { append, unique } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import type { Encoder } from "../../encoder/encoder.js";
import { dot, topIndices } from "../../vectors.js";
import { VectorIndex } from "../../encoder/vector-index.js";
import type { ConceptData, Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import { type TokenCounts, TokenSpace } from "../taxonomy/token-space.js";
import { characterGrams } from "../taxonomy/wording.js";
import { encodeNames, type Name } from "./names.js";
import { Rewordings } from "./rewordings.js";
import { type Spelling, spellingKeys } from "../spelling/spelling.js";

/** Found by the signs of their vectors, and then ordered by their cosines. */
const ROUGH_NEIGHBOURS = 100;
const NEIGHBOURS_BY_GRAMS = 12;
const NEIGHBOURS_BY_KEY = 8;
/** A run of letters in more names than this points at none of them. */
const MAX_HOLDERS = 2000;

export interface IndexedName extends Name {
  conceptId: number;
  slot: number;
}

/** What the index has around a term. */
export interface Surroundings {
  term: Name;
  /** Closest in meaning first. */
  byMeaning: { name: IndexedName; cosine: number }[];
  bySpelling: IndexedName[];
  gramCosine: (name: IndexedName) => number;
  /** Of all names' stems, and of their last stems alone. */
  words: TokenCounts;
  heads: TokenCounts;
  /** Whether some name has just these stems. */
  isName: (stems: readonly string[]) => boolean;
  /** How many concepts, beside one, have names with one word for the other. */
  rewordings: (word: string, other: string, besideId: number) => number;
  conceptOf: (id: number) => { node: TaxonomyNode; names: IndexedName[]; childCount: number };
}

export class NameIndex {
  readonly #names: IndexedName[] = [];
  /** The slots of removed names, to be used again. */
  readonly #vacantSlots: number[] = [];
  readonly #byConcept = new Map<number, IndexedName[]>();
  readonly #byKey = new Map<string, IndexedName[]>();
  readonly #rewordings = new Rewordings();
  readonly #signs = new VectorIndex();
  readonly #grams = new TokenSpace(characterGrams);
  readonly #words = new TokenSpace(({ label }) => unique(label));
  readonly #heads = new TokenSpace(({ head }) => [head]);

  constructor(
    readonly taxonomy: Taxonomy,
    readonly encoder: Encoder,
  ) {}

  /** The label first. */
  namesOf(conceptId: number): IndexedName[] {
    return this.#byConcept.get(conceptId) ?? [];
  }

  /** Whether no other concept's names have the stem. */
  isOnlyIn(conceptId: number, stem: string): boolean {
    return this.#words
      .without([])
      .holders(stem)
      .every((slot) => this.#names[slot].conceptId === conceptId);
  }

  async update(concepts: readonly ConceptData[], removedIds: readonly number[] = []): Promise<void> {
    const owned = concepts.flatMap(({ id, label, synonyms = [] }) =>
      unique([label, ...synonyms]).map((text) => ({ id, text })),
    );
    const names = await encodeNames(
      owned.map(({ text }) => text),
      this.encoder,
      "remember",
    );
    for (const id of [...removedIds, ...concepts.map(({ id }) => id)]) this.#remove(id);
    await mapInTurns(names, (name, index) => this.#add(name, owned[index].id));
    await mapInTurns(concepts, ({ id }) => this.#rewordings.add(id, this.namesOf(id)));
  }

  /** A search of the index as it would be without some names. */
  without(hiddenNames: readonly IndexedName[]): (term: Name) => Surroundings {
    const hidden = new Set(hiddenNames);
    const hiddenSlots = hiddenNames.map(({ slot }) => slot);
    const grams = this.#grams.without(hiddenSlots);
    const words = this.#words.without(hiddenSlots);
    const heads = this.#heads.without(hiddenSlots);
    const visible = (names: IndexedName[] = []): IndexedName[] => names.filter((name) => !hidden.has(name));
    const best = (scores: Float32Array, count: number): IndexedName[] => {
      for (const slots of [hiddenSlots, this.#vacantSlots]) for (const slot of slots) scores[slot] = -Infinity;
      return topIndices(scores, count).map((slot) => this.#names[slot]);
    };
    const conceptOf: Surroundings["conceptOf"] = (id) => {
      const node = this.taxonomy.node(id) as TaxonomyNode;
      const children = node.children.filter((child) => !hidden.has(this.namesOf(child.id)[0]));
      return { node, names: visible(this.namesOf(id)), childCount: children.length };
    };
    const isName = (stems: readonly string[]): boolean => visible(this.#byKey.get(stemsKey(stems))).length > 0;
    const hiddenIds = new Set(hiddenNames.map(({ conceptId }) => conceptId));
    const rewordings: Surroundings["rewordings"] = (word, other, besideId) =>
      this.#rewordings.count(word, other, new Set([...hiddenIds, besideId]));
    return (term) => {
      const byMeaning = best(this.#signs.agreement(term.vector), ROUGH_NEIGHBOURS)
        .map((name) => ({ name, cosine: dot(term.vector, name.vector) }))
        .sort((a, b) => b.cosine - a.cosine);
      const cosineAt = grams.cosineWith(term.wording);
      const gramCosine = ({ slot }: IndexedName): number => cosineAt(slot);
      const byKey = [...keysOf(term.spelling), `initials ${term.spelling.letters}`].flatMap((key) =>
        visible(this.#byKey.get(key)).slice(0, NEIGHBOURS_BY_KEY),
      );
      const byGrams = best(this.#sharedGrams(term, grams), NEIGHBOURS_BY_GRAMS);
      const bySpelling = unique([...byKey, ...byGrams.sort((a, b) => gramCosine(b) - gramCosine(a))]);
      return { term, byMeaning, bySpelling, gramCosine, words, heads, isName, rewordings, conceptOf };
    };
  }

  #add({ text, spelling, wording, vector, headVector }: Name, conceptId: number): void {
    const slot = this.#vacantSlots.pop() ?? this.#names.length;
    const name = { text, spelling, wording, vector, headVector, conceptId, slot };
    this.#names[slot] = name;
    append(this.#byConcept, conceptId, name);
    for (const key of storedKeysOf(spelling)) append(this.#byKey, key, name);
    for (const space of [this.#grams, this.#words, this.#heads]) space.put(slot, wording);
    this.#signs.put(slot, vector);
  }

  #remove(conceptId: number): void {
    this.#rewordings.remove(conceptId, this.namesOf(conceptId));
    for (const name of this.namesOf(conceptId)) {
      for (const key of storedKeysOf(name.spelling))
        this.#byKey.set(key, this.#byKey.get(key)?.filter((other) => other !== name) ?? []);
      for (const space of [this.#grams, this.#words, this.#heads]) space.put(name.slot, undefined);
      this.#vacantSlots.push(name.slot);
    }
    this.#byConcept.delete(conceptId);
  }

  #sharedGrams({ wording }: Name, grams: TokenCounts): Float32Array {
    const scores = new Float32Array(this.#names.length).fill(-Infinity);
    for (const gram of characterGrams(wording)) {
      if (grams.count(gram) > MAX_HOLDERS) continue;
      const weight = grams.rarity(gram) ** 2;
      // A name starts at -Infinity, so that one which shares nothing is never found.
      for (const slot of grams.holders(gram))
        scores[slot] = Math.max(0, scores[slot]) + weight / Math.sqrt(this.#names[slot].wording.spaced.length);
    }
    return scores;
  }
}

/** Sorted letters find a short name with two letters swapped, which shares no run of letters with the right one. */
function keysOf(spelling: Spelling): string[] {
  return [...spellingKeys(spelling), `sorted ${Array.from(spelling.letters).sort().join("")}`];
}

function stemsKey(stems: readonly string[]): string {
  return `words ${stems.join(" ")}`;
}

function storedKeysOf(spelling: Spelling): string[] {
  return [
    ...keysOf(spelling),
    stemsKey(spelling.stems),
    ...(spelling.stems.length > 1 ? [`initials ${initialsOf(spelling)}`] : []),
  ];
}

export function initialsOf({ stems }: Spelling): string {
  return stems.map((stem) => stem[0]).join("");
}
