// Every label and synonym of a taxonomy, by meaning, by spelling, by its words and by its senses. It follows edits.
import { append, memoised, unique } from "../../../common/collections.js";
import { VectorIndex } from "../../encoder/vector-index.js";
import { dot, meanDirection } from "../../vectors.js";
import { type Spelling, spellingKeys, spellingOf } from "../spelling/spelling.js";
import type { Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { EncodedTerm, Name } from "../taxonomy/terms.js";
import { Typicality } from "../taxonomy/typicality.js";
import { Rewordings } from "./rewordings.js";
import { TokenSpace } from "./token-space.js";

/** Fewer than the index would compare, since a shortlist is also found by words and by its neighbours' parents. */
const COMPARED_PER_RESULT = 4;
const LEAST_COMPARED = 96;
const GRAM_SIZE = 3;
const DEFINITION_CHARACTERS = 300;

export interface IndexedName {
  name: Name;
  node: TaxonomyNode;
  slot: number;
}

export class ConceptIndex {
  /** These three are by the slot of a name. */
  readonly names: (IndexedName | undefined)[] = [];
  private readonly vectors = new VectorIndex();
  readonly grams = new TokenSpace();
  /** These three are by the slot of a concept: the words of its names, those with its definition's, and its heads. */
  readonly words = new TokenSpace();
  readonly texts = new TokenSpace();
  readonly heads = new TokenSpace();
  readonly rewordings = new Rewordings();
  /** The mean direction of a concept's children. Kept until the next edit. */
  centroid = centroids();
  /** The cosine of two concepts' labels. Kept until the next edit. */
  kinship = kinships();
  #typicality: Typicality | undefined;

  readonly #entries: { names: IndexedName[]; definition: string[] }[] = [];
  readonly #byKey = new Map<string | number, IndexedName[]>();
  readonly #vacantSlots: number[] = [];

  constructor(readonly taxonomy: Taxonomy) {
    this.refresh(taxonomy.nodes);
  }

  /** Reads some concepts again, after an edit to them or their removal. They must come in the order of their slots. */
  refresh(nodes: Iterable<TaxonomyNode>): void {
    for (const node of nodes) {
      this.#forget(node);
      const names = this.taxonomy.removed.has(node) ? [] : node.names;
      const definition = names.length > 0 ? definitionOf(node) : [];
      this.#entries[node.slot] = { names: names.map((name) => this.#add(name, node)), definition };
      const stems = unique(names.flatMap((name) => name.stems));
      this.words.put(node.slot, stems);
      this.texts.put(node.slot, unique([...stems, ...definition]));
      this.heads.put(node.slot, unique(names.flatMap(headStemsOf)));
      this.rewordings.add(node, names);
    }
    this.centroid = centroids();
    this.kinship = kinships();
    this.#typicality = undefined;
  }

  get typicality(): Typicality {
    return (this.#typicality ??= new Typicality(this.taxonomy));
  }

  namesOf({ slot }: TaxonomyNode): IndexedName[] {
    return this.#entries[slot].names;
  }

  definitionOf({ slot }: TaxonomyNode): string[] {
    return this.#entries[slot].definition;
  }

  /** The concepts whose names are closest in meaning to a strong vector, closest first. */
  nearest(vector: Float32Array, count: number, allows: (node: TaxonomyNode) => boolean): TaxonomyNode[] {
    const allowsName = (slot: number): boolean => this.names[slot] !== undefined && allows(this.names[slot].node);
    // Some of the nearest names are of one concept.
    for (let wanted = count; ; wanted *= 2) {
      const names = this.vectors.nearest(
        vector,
        wanted,
        allowsName,
        Math.max(LEAST_COMPARED, COMPARED_PER_RESULT * wanted),
      );
      const nodes = unique(names.map(({ slot }) => (this.names[slot] as IndexedName).node));
      if (nodes.length >= count || names.length < wanted) return nodes.slice(0, count);
    }
  }

  /** The names that have a sense, or a key that one of the functions below makes. */
  find(key: string | number): IndexedName[] {
    return this.#byKey.get(key) ?? [];
  }

  #add(name: Name, node: TaxonomyNode): IndexedName {
    const indexed = { name, node, slot: this.#vacantSlots.pop() ?? this.names.length };
    this.names[indexed.slot] = indexed;
    this.vectors.put(indexed.slot, name.strong);
    this.grams.put(indexed.slot, gramsOf(name));
    for (const key of storedKeysOf(name)) append(this.#byKey, key, indexed);
    return indexed;
  }

  #forget(node: TaxonomyNode): void {
    const names = this.#entries.at(node.slot)?.names ?? [];
    this.rewordings.remove(
      node,
      names.map(({ name }) => name),
    );
    for (const { name, slot } of names) {
      for (const key of storedKeysOf(name))
        this.#byKey.set(
          key,
          this.find(key).filter((other) => other.slot !== slot),
        );
      this.grams.put(slot, []);
      this.names[slot] = undefined;
      this.#vacantSlots.push(slot);
    }
  }
}

function centroids(): (anchor: TaxonomyNode) => Float32Array {
  return memoised(({ children }: TaxonomyNode) => centroidOf(children));
}

export const centroidOf = (nodes: readonly TaxonomyNode[]): Float32Array =>
  meanDirection(nodes.map(({ strong }) => strong.text));

function kinships(): (first: TaxonomyNode) => (second: TaxonomyNode) => number {
  return memoised((first: TaxonomyNode) =>
    memoised(({ strong }: TaxonomyNode) => dot(first.strong.label, strong.label)),
  );
}

export function definitionOf({ definition }: Pick<EncodedTerm, "definition">): string[] {
  return definition ? spellingOf(definition.slice(0, DEFINITION_CHARACTERS)).stems : [];
}

export const headStemsOf = ({ stems, heads }: Name): string[] => heads.map((place) => stems[place]);

export function gramsOf({ stems }: Name): string[] {
  const spaced = ` ${stems.join(" ")} `;
  return unique(Array.from({ length: spaced.length - GRAM_SIZE + 1 }, (_, at) => spaced.slice(at, at + GRAM_SIZE)));
}

/** Sorted letters find a short name with two letters swapped, which shares no run of letters with the right one. */
export function keysOfSpelling(spelling: Spelling): string[] {
  return [...spellingKeys(spelling), `sorted ${Array.from(spelling.letters).sort().join("")}`];
}

export const keyOfReading = (stems: readonly string[]): string => `words ${stems.join(" ")}`;
export const keyOfInitials = (letters: string): string => `initials ${letters}`;

function storedKeysOf(name: Name): (string | number)[] {
  return unique([
    ...keysOfSpelling(name.spelling),
    ...(name.initials ? [keyOfInitials(name.initials)] : []),
    ...name.readings.flatMap(({ stems, senses, isEntry }) => [keyOfReading(stems), ...(isEntry ? senses : [])]),
  ]);
}
