// How a language talks about an item: what it says the item is, and what it only mentions.
import { NameFinder } from "../../common/names.js";
import type { Tag, TaggedUnit } from "./language.js";

/** The units `first` to `last`, which name what the item is not (`DENIED`), or what it is for or made of (`RELATED`). */
export interface Scope {
  kind: "DENIED" | "RELATED";
  first: number;
  last: number;
}

/** Words are folded. */
export interface Wording {
  /** False only on good evidence, since a name of brands and model numbers is in no language. */
  couldBeThisLanguage(text: string): boolean;
  scopes(units: readonly TaggedUnit[]): Scope[];
  /** Each copula, with the last units of the nouns that it gives its subject. */
  predicates(units: readonly TaggedUnit[]): { copula: number; heads: number[] }[];
  /** A word's tag out of context, which capitals do not sway. It is NAME for one that is not in the dictionary. */
  usualTag(word: string): Tag;
  /** What the forms of a word have in common, and the compounds that end in it. */
  stem(word: string): string;
  /** The phrase in the singular and in the plural, since a graph's labels may be either. */
  forms(phrase: string): string[];
  articles: ReadonlySet<string>;
  /** "*This* backpack" is the item itself. */
  demonstratives: ReadonlySet<string>;
  /** Subjects that stand for the item. */
  pronouns: ReadonlySet<string>;
  /** In a name, what follows one of these is something else: "case *for* phones". */
  prepositions: ReadonlySet<string>;
  /** Colours, sizes, quantities and terms of sale or work, which trail the noun in a name. */
  attributes: ReadonlySet<string>;
  /** Modifiers that make no finer concept: "a *great* bike". */
  praise: ReadonlySet<string>;
  /** Nouns that anything can be called: "the perfect *choice*". */
  emptyNouns: ReadonlySet<string>;
  /** Matches a word for someone or something that does a job: "weld*er*". */
  agentNoun: RegExp;
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Finds marker phrases, given by kind. One inside a longer one does not count, so that an idiom can cancel it. */
export function markerFinder<Kind extends string>(
  phrases: Record<Kind, readonly string[]>,
): (units: readonly TaggedUnit[]) => { kind: Kind; first: number; last: number }[] {
  const kinds = Object.keys(phrases) as Kind[];
  const finder = new NameFinder(kinds.flatMap((kind) => phrases[kind].map((phrase) => [phrase, kind] as const)));
  return (units) => {
    const matches = [...finder.matches(units)].sort((a, b) => a.first - b.first || b.last - a.last);
    let coveredUpTo = -1;
    return matches.flatMap(({ first, last, values: [kind] }) => {
      if (last <= coveredUpTo) return [];
      coveredUpTo = last;
      return { kind, first, last };
    });
  };
}
