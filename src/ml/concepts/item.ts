// An item's name and description, as far as grammar can read them. An item is an entity, stored or not.
// A unit is a word, a mark or an ideograph. A folded text is one without case or accents. common/names.ts makes both.
import { groupBy } from "../../common/collections.js";
import { foldName, foldUnits, NameFinder } from "../../common/names.js";
import { type Language, type Tag, type TaggedUnit, taggedUnits } from "../language/language.js";
import type { Scope } from "../language/wording.js";

/** They make one word of what they stand between, if no space does: "T-shirt", "men's", "8.5". */
const JOINERS = new Set(["-", "'"]);
const JOINERS_OF_DIGITS = new Set([".", "/", ","]);

/** The units `first` to `last`, inclusive. */
export interface Span {
  first: number;
  last: number;
}

export interface ScoredSpan extends Span {
  folded: string;
  score: number;
  /** That a concept ends at its last unit. */
  endProbability: number;
  /** The text denies it ("is not an *NSAID*"), or only relates it to the item ("a sleeve for your *laptop*"). */
  isDisowned: boolean;
}

export interface Word extends Span {
  folded: string;
  stem: string;
  /** In its sentence. */
  tag: Tag;
  /** In the dictionary. */
  usualTag: Tag;
  isCapitalised: boolean;
  hasDigit: boolean;
}

export interface Item {
  language: Language;
  nameWords: Word[];
  /** This and the fields below are of the description. */
  units: TaggedUnit[];
  words: Word[];
  /** Where the item's own name stands. */
  nameSpans: Span[];
  scopes: Scope[];
}

export function readItem(name: string, description: string, language: Language): Item {
  const units = taggedUnits(description, language);
  const words = wordsOf(description, units, language);
  return {
    language,
    nameWords: name === description ? words : wordsOf(name, taggedUnits(name, language), language),
    units,
    words,
    nameSpans: [...new NameFinder([[name, name]]).matches(units)],
    scopes: language.wording.scopes(units),
  };
}

/** A description that only repeats the name is no prose, and is read as a title. */
export function isTitleOnly(name: string, description: string): boolean {
  return foldName(name) === foldName(description);
}

export function foldSpan({ units }: Pick<Item, "units">, { first, last }: Span): string {
  return foldUnits(units.slice(first, last + 1));
}

export function lengthOf({ first, last }: Span): number {
  return last - first + 1;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

/** Each phrase once: at the first of its places that the text does not disown, if it has one. */
export function distinctPhrases<S extends { folded: string; isDisowned: boolean }>(spans: readonly S[]): S[] {
  const placesByPhrase = [...groupBy(spans, ({ folded }) => folded).values()];
  const chosen = new Set(placesByPhrase.map((places) => places.find(({ isDisowned }) => !isDisowned) ?? places[0]));
  return spans.filter((span) => chosen.has(span));
}

function wordsOf(text: string, units: readonly TaggedUnit[], { wording }: Language): Word[] {
  const spans: Span[] = [];
  units.forEach((unit, index) => {
    const continuesWord = index > 0 && (joins(units, index) || joins(units, index - 1) || !unit.startsWord);
    if (continuesWord) spans[spans.length - 1].last = index;
    else spans.push({ first: index, last: index });
  });
  return spans.map(({ first, last }) => {
    const folded = foldUnits(units.slice(first, last + 1));
    const written = text.slice(units[first].start, units[last].end);
    const isCompound = units.slice(first, last).some((_, offset) => joins(units, first + offset));
    const isMark = !/[\p{L}\p{N}]/u.test(folded);
    const tag = isMark ? "PUNCTUATION" : units[last].tag;
    // "Hands-on" and "men's" are modifiers, whatever their last part is.
    const asModifier = (own: Tag): Tag => (isCompound && own !== "NOUN" && own !== "NAME" ? "ADJECTIVE" : own);
    const isContraction = units[first].tag === "FUNCTION" && units.at(last - 1)?.folded === "'";
    return {
      first,
      last,
      folded,
      stem: wording.stem(folded),
      tag: isContraction ? "FUNCTION" : asModifier(tag),
      usualTag: isMark ? tag : asModifier(wording.usualTag(folded)),
      isCapitalised: /^\p{Lu}/u.test(written),
      hasDigit: /\p{N}/u.test(written),
    };
  });
}

/** Whether the unit is a mark that makes one word of its two neighbours. */
function joins(units: readonly TaggedUnit[], index: number): boolean {
  if (index < 1 || index >= units.length - 1) return false;
  const [before, unit, after] = units.slice(index - 1, index + 2);
  if (before.end !== unit.start || unit.end !== after.start) return false;
  const sides = before.folded + after.folded;
  if (JOINERS.has(unit.folded)) return /^[\p{L}\p{N}]+$/u.test(sides);
  return JOINERS_OF_DIGITS.has(unit.folded) && /\d$/.test(before.folded) && /^\d/.test(after.folded);
}
