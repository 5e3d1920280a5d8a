import { type Stretch, type Unit, unitsOf } from "../../common/names.js";
import type { Wording } from "./wording.js";

/** How far `headAfter` looks. */
const MAX_UNITS_TO_HEAD = 12;

/** Parts of speech. Trained models know a tag by its place in this list, so the order must not change. */
export const TAGS = ["NOUN", "NAME", "ADJECTIVE", "NUMBER", "VERB", "ADVERB", "FUNCTION", "PUNCTUATION"] as const;
export type Tag = (typeof TAGS)[number];

export interface Word extends Stretch {
  tag: Tag;
}

/** A unit (a word, a mark or an ideograph), with the tag of the word that it is in. */
export interface TaggedUnit extends Unit {
  tag: Tag;
  startsWord: boolean;
  endsWord: boolean;
}

/** What the methods need to know about a language. */
export interface Language {
  code: "en" | "zh";
  words(text: string): Word[];
  /** What the reader is asked about an entity. */
  question(name: string): string;
  /** Where the nouns end that a definition gives its subject: "X is a singer and *actor*". */
  definingHeads(units: readonly TaggedUnit[]): number[];
  wording: Wording;
  /** Folded words that make a concept exclude the bare one: a vice president is no president. */
  privatives: readonly string[];
  /** Hearst patterns, in which Y stands for a class and X for some of its members. */
  hearstPatterns: readonly string[];
  /** Patterns in which Y asks for the class of X. */
  classProbes: readonly string[];
  /** Joins names into a list, as they would stand in running text. */
  list(names: readonly string[]): string;
  /** All that stands between two neighbours in a list. */
  listSeparator: RegExp;
  /** Words that say nothing of a class: "many *other* rivers". */
  vagueWords: ReadonlySet<string>;
  /** What stands between two words. */
  space: string;
  /** How many of a masked model's tokens a common word takes. */
  tokensPerWord: number;
}

export function taggedUnits(text: string, language: Language): TaggedUnit[] {
  const words = language.words(text);
  let index = 0;
  return unitsOf(text).map((unit) => {
    while (index < words.length && words[index].end < unit.end) index++;
    const word = words.at(index) ?? { ...unit, tag: "PUNCTUATION" };
    return { ...unit, tag: word.tag, startsWord: word.start >= unit.start, endsWord: word.end === unit.end };
  });
}

/** Gives a tagger's words their offsets. */
export function locateWords(text: string, tagged: Iterable<readonly [string, Tag]>): Word[] {
  const words: Word[] = [];
  let end = 0;
  for (const [word, tag] of tagged) {
    const start = text.indexOf(word, end);
    if (start < 0) continue;
    end = start + word.length;
    words.push({ start, end, tag });
  }
  return words;
}

export function isNominal(unit: TaggedUnit | undefined): boolean {
  return unit?.tag === "NOUN" || unit?.tag === "NAME";
}

/** Whether the unit is a hyphen that joins two words. */
export function isHyphen(units: readonly TaggedUnit[], index: number): boolean {
  if (index < 1) return false;
  const before = units.at(index - 1);
  const unit = units.at(index);
  const after = units.at(index + 1);
  return unit?.folded === "-" && before?.end === unit.start && after?.start === unit.end;
}

/** Whether the unit is a hyphen that joins two words, or is one of those words. */
export function isHyphenated(units: readonly TaggedUnit[], index: number): boolean {
  return [index - 1, index, index + 1].some((near) => isHyphen(units, near));
}

/** Where the noun phrases start that end at `head`, shortest first. */
export function phraseStarts(units: readonly TaggedUnit[], head: number): number[] {
  const starts: number[] = [];
  for (let index = head; index >= 0; index--) {
    const unit = units[index];
    const canModify =
      isNominal(unit) || unit.tag === "ADJECTIVE" || unit.tag === "NUMBER" || isHyphenated(units, index);
    if (index < head && !canModify) break;
    if (unit.startsWord && !isHyphen(units, index) && !isHyphen(units, index - 1)) starts.push(index);
  }
  return starts;
}

/** The last noun of the first run of nouns from `start` on, within the clause. */
export function headAfter(units: readonly TaggedUnit[], start: number): number | undefined {
  for (let index = start; index < Math.min(units.length, start + MAX_UNITS_TO_HEAD); index++) {
    const unit = units[index];
    const next = units.at(index + 1);
    const goesOn = isNominal(next) || next?.tag === "ADJECTIVE" || isHyphen(units, index + 1);
    if (isNominal(unit) && !goesOn) return index;
    if (unit.folded === ".") break;
  }
  return undefined;
}
