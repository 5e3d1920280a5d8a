// Finds any number of names in one pass over a text, in any of their forms.
import { append, unique } from "../../common/collections.js";
import type { Linkable } from "../../common/linkable.js";
import type { Inflection } from "./inflection.js";
import { Passage } from "./passage.js";

/** As in "Mercury (planet)", which a text calls "Mercury". */
const QUALIFIER = /(?<=\S) \([^()]+\)$/;
/** Labels that mean something only under their parent. */
const CATCH_ALL = /^(?:others?|general|misc\.?|miscellaneous|various|unknown|none|\P{L}*)$/iu;
const PARAGRAPH_BREAK = /\n\s*\n/;
/** A longer label is a description, which no text repeats. */
const MAX_NAME_LENGTH = 200;

export interface Name {
  thing: Linkable;
  text: string;
  /** Folded. */
  words: string[];
}

interface TrieNode {
  next?: Map<string, TrieNode>;
  names?: Name[];
}

/** The ways in which a text may write a name, inflection aside. */
export function spellingsOf(name: string): string[] {
  return unique([name, name.replace(QUALIFIER, "")]).filter(({ length }) => length <= MAX_NAME_LENGTH);
}

export class NameIndex {
  readonly #root: TrieNode = {};
  /** By a form, and by a stem: the words of names that have it. */
  readonly #wordsOfForm = new Map<string, string[]>();
  readonly #wordsOfStem = new Map<string, string[]>();
  readonly #known = new Set<string>();

  constructor(private readonly inflection: Inflection) {}

  add(thing: Linkable): void {
    for (const { node, name } of this.#placesOf(thing)) (node.names ??= []).push(name);
  }

  remove(thing: Linkable): void {
    for (const { node } of this.#placesOf(thing)) node.names = node.names?.filter((name) => name.thing !== thing);
  }

  /** The names that start at a word, by their last word. The longest come first. */
  namesAt(passage: Passage, first: number): { last: number; names: Name[] }[] {
    const found: { last: number; names: Name[] }[] = [];
    let nodes = [this.#root];
    for (let last = first; last < passage.words.length; last++) {
      const reached: TrieNode[] = [];
      for (const word of this.#readingsOf(passage, last))
        for (const { next } of nodes) {
          const node = next?.get(word);
          if (node) reached.push(node);
        }
      if (reached.length === 0 || (last > first && PARAGRAPH_BREAK.test(passage.gapBefore(last)))) break;
      nodes = reached;
      const names = nodes.length === 1 ? nodes[0].names : nodes.flatMap((node) => node.names ?? []);
      if (names?.length) found.unshift({ last, names });
    }
    return found;
  }

  /** The words of names that a word of a text may be a form of. */
  #readingsOf(passage: Passage, index: number): string[] {
    const byForm = this.#wordsOfForm.get(passage.words[index].folded) ?? [];
    if (!this.inflection.goesByStems) return byForm;
    const byStem = this.#wordsOfStem.get(this.inflection.stemOf(passage.written(index)));
    return byStem ? unique([...byForm, ...byStem]) : byForm;
  }

  *#placesOf(thing: Linkable): Generator<{ node: TrieNode; name: Name }> {
    for (const text of unique(thing.names.flatMap(spellingsOf))) {
      if (thing.kind === "concept" && CATCH_ALL.test(text)) continue;
      const spelling = new Passage(text);
      const words = spelling.words.map(({ folded }) => folded);
      let node = this.#root;
      for (const [index, word] of words.entries()) {
        if (!this.#known.has(word)) this.#learn(word, spelling.written(index));
        node.next ??= new Map<string, TrieNode>();
        const child = node.next.get(word) ?? {};
        node.next.set(word, child);
        node = child;
      }
      yield { node, name: { thing, text, words } };
    }
  }

  #learn(word: string, written: string): void {
    this.#known.add(word);
    for (const form of this.inflection.formsOf(word)) append(this.#wordsOfForm, form, word);
    if (this.inflection.goesByStems) append(this.#wordsOfStem, this.inflection.stemOf(written), word);
  }
}
