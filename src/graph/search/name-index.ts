// The labels, synonyms and codes of some concepts, in memory: by the words in them, and by their spelling.
import { append } from "../../common/collections.js";
import type { ConceptText } from "../../common/concept-texts.js";
import { searchForms } from "../../common/search-forms.js";
import type { Concept } from "../concepts.js";
import { hasLaterPart, joinsWords, SHORTEST_LATER_PART } from "./compounds.js";
import { editsBetween, lettersOf, MAX_EDITS, type Typed } from "./spelling.js";

export interface Name {
  concept: Concept;
  value: string;
  /** One of its `searchForms`. */
  spaced: string;
  mayBeCompound: boolean;
  language?: string;
  isSynonym: boolean;
}

/** The names with the same number of letters. */
interface Shelf {
  names: Name[];
  /** For each name, a bit for each letter that it has. A scan of these alone rules most names out. */
  letterBits: number[];
}

const EMPTY_SHELF: Shelf = { names: [], letterBits: [] };

export class NameIndex {
  readonly #names = new Map<number, Name[]>();
  /** By the number of letters. */
  readonly #shelves = new Map<number, Shelf>();
  /** By their first character, the words; and by each word, the concepts that have it. */
  readonly #words = new Map<string, Map<string, Concept[]>>();
  readonly #byNotation = new Map<string, Concept[]>();
  /** By each word of a language that joins words, the concepts that have it. */
  readonly #compounds = new Map<string, Concept[]>();
  /** Those words with spaces around each, since one long text is scanned much faster. It is made when it is needed. */
  #compoundText: string | undefined;

  constructor(private readonly graphLanguage: string) {}

  namesOf({ id }: Concept): readonly Name[] {
    return this.#names.get(id) ?? [];
  }

  withNotation(notation: string): readonly Concept[] {
    return this.#byNotation.get(notation) ?? [];
  }

  /** The concepts that have all of `spaced` as a name. */
  withName(spaced: string): Concept[] {
    const byWord = spaced.split(" ").map((word) => this.#words.get(word[0])?.get(word) ?? []);
    const fewest = byWord.reduce((best, concepts) => (concepts.length < best.length ? concepts : best));
    return fewest.filter((concept) => this.namesOf(concept).some((name) => name.spaced === spaced));
  }

  /** The concepts with a word that begins with `start`. */
  withWordStart(start: string): Set<Concept> {
    const found = new Set<Concept>();
    for (const [word, concepts] of this.#words.get(start[0]) ?? []) {
      if (!word.startsWith(start)) continue;
      for (const concept of concepts) found.add(concept);
    }
    return found;
  }

  /** The concepts with a compound that has `part` after its first part. */
  withLaterPart(part: string): Set<Concept> {
    const found = new Set<Concept>();
    if (part.length < SHORTEST_LATER_PART) return found;
    const text = (this.#compoundText ??= ` ${[...this.#compounds.keys()].join(" ")} `);
    for (let place = text.indexOf(part); place >= 0;) {
      const end = text.indexOf(" ", place);
      const word = text.slice(text.lastIndexOf(" ", place) + 1, end);
      if (hasLaterPart(word, part)) for (const concept of this.#compounds.get(word) ?? []) found.add(concept);
      place = text.indexOf(part, end);
    }
    return found;
  }

  /** The names within `MAX_EDITS` of the text, in no order. */
  near({ letters }: Typed): (Name & { edits: number })[] {
    const typedBits = letterBitsOf(letters);
    const near = [];
    for (let longerBy = -MAX_EDITS; longerBy <= MAX_EDITS; longerBy++) {
      const { names, letterBits } = this.#shelves.get(letters.length + longerBy) ?? EMPTY_SHELF;
      // An edit that puts a letter in takes none out, and the other way round.
      const mostLost = MAX_EDITS - Math.max(longerBy, 0);
      const mostGained = MAX_EDITS + Math.min(longerBy, 0);
      for (let index = 0; index < letterBits.length; index++) {
        const bits = letterBits[index];
        if (!hasAtMostBits(typedBits & ~bits, mostLost) || !hasAtMostBits(bits & ~typedBits, mostGained)) continue;
        const edits = editsBetween(letters, lettersOf(names[index].spaced));
        if (edits <= MAX_EDITS) near.push({ ...names[index], edits });
      }
    }
    return near;
  }

  /** The word that was likeliest meant, among those with the same first letter: the closest, and then the commonest. */
  nearestWord(typed: string): string | undefined {
    const rivals = [...(this.#words.get(typed[0]) ?? [])]
      .map(([word, { length }]) => ({ word, uses: length, edits: editsBetween(typed, word) }))
      .filter(({ edits }) => edits <= MAX_EDITS);
    return rivals.sort((a, b) => a.edits - b.edits || b.uses - a.uses || (a.word < b.word ? -1 : 1)).at(0)?.word;
  }

  add(concept: Concept): void {
    const names = labelsOf(concept).flatMap(({ kind, value, language }) => {
      const mayBeCompound = joinsWords(language ?? this.graphLanguage);
      const isSynonym = kind !== "PREFERRED_LABEL";
      return searchForms(value).map((spaced) => ({ concept, value, spaced, mayBeCompound, language, isSynonym }));
    });
    for (const word of compoundsOf(names)) {
      if (!this.#compounds.has(word)) this.#compoundText = undefined;
      append(this.#compounds, word, concept);
    }
    for (const name of names) this.#shelve(name);
    this.#names.set(concept.id, names);
    for (const word of wordsOf(names)) {
      const words = this.#words.get(word[0]) ?? new Map<string, Concept[]>();
      this.#words.set(word[0], words);
      append(words, word, concept);
    }
    for (const notation of notationsOf(concept)) append(this.#byNotation, notation, concept);
  }

  remove(concept: Concept): void {
    const names = this.namesOf(concept);
    for (const name of names) this.#unshelve(name);
    for (const word of wordsOf(names)) takeOut(this.#words.get(word[0]), word, concept);
    for (const word of compoundsOf(names)) takeOut(this.#compounds, word, concept);
    for (const notation of notationsOf(concept)) takeOut(this.#byNotation, notation, concept);
    this.#names.delete(concept.id);
  }

  #shelve(name: Name): void {
    const letters = lettersOf(name.spaced);
    const shelf = this.#shelves.get(letters.length) ?? { names: [], letterBits: [] };
    this.#shelves.set(letters.length, shelf);
    shelf.names.push(name);
    shelf.letterBits.push(letterBitsOf(letters));
  }

  #unshelve(name: Name): void {
    const { names, letterBits } = this.#shelves.get(lettersOf(name.spaced).length) ?? EMPTY_SHELF;
    const index = names.indexOf(name);
    names.splice(index, 1);
    letterBits.splice(index, 1);
  }
}

/** A concept with no label goes by the end of its key. */
function labelsOf({ texts, label }: Concept): ConceptText[] {
  const labels = texts.filter(({ kind }) => kind.endsWith("_LABEL"));
  return labels.some(({ value }) => value === label) ? labels : [{ kind: "PREFERRED_LABEL", value: label }, ...labels];
}

function wordsOf(names: readonly Name[]): Set<string> {
  return new Set(names.flatMap(({ spaced }) => spaced.split(" ")));
}

function compoundsOf(names: readonly Name[]): Set<string> {
  return wordsOf(names.filter(({ mayBeCompound }) => mayBeCompound));
}

function notationsOf({ texts }: Concept): Set<string> {
  return new Set(texts.filter(({ kind }) => kind === "NOTATION").map(({ value }) => value));
}

function takeOut(groups: Map<string, Concept[]> | undefined, key: string, concept: Concept): void {
  const group = groups?.get(key) ?? [];
  group.splice(group.indexOf(concept), 1);
  if (group.length === 0) groups?.delete(key);
}

/** Different letters can share one of the 32 bits, which only lets more names through to the exact comparison. */
function letterBitsOf(letters: string): number {
  let bits = 0;
  for (let index = 0; index < letters.length; index++) bits |= 1 << (letters.charCodeAt(index) % 32);
  return bits;
}

function hasAtMostBits(bits: number, most: number): boolean {
  // Each step clears the lowest bit that is set.
  for (let cleared = 0; cleared < most; cleared++) bits &= bits - 1;
  return bits === 0;
}
