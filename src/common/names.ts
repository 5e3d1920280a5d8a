// Comparing names, and finding them in text, whatever their case and accents and whether or not the script has spaces.

/** A stretch of text, in UTF-16 units. The end is exclusive. */
export interface Stretch {
  start: number;
  end: number;
}

export type TextSpan = { start: number; end: number; text: string };

/** The smallest piece of text that a name can start or end at: a word, or one character of an unspaced script. */
export interface Unit extends Stretch {
  folded: string;
}

/** The scripts that put no spaces between words. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNIT = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+|\S\p{M}*`, "gu");
const UNSPACED_GAP = new RegExp(String.raw` (?=[${UNSPACED}])|(?<=[${UNSPACED}]) `, "gu");
/** Folded names are indexed, and an index entry holds 2,704 bytes. */
const MAX_FOLDED_LENGTH = 400;
export const PRINTABLE_ASCII = /^[ -~]*$/;
const COMBINING_ACCENTS = /[\u0300-\u036f]/g;

/** Drops the differences of case and accents. */
export function fold(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .replaceAll(COMBINING_ACCENTS, "")
    .toUpperCase() // so that ß equals SS, and σ equals ς
    .toLowerCase()
    .replaceAll("’", "'")
    .normalize();
}

/** Units are folded one by one, so their offsets hold however folding changes the length. */
export function unitsOf(text: string): Unit[] {
  return Array.from(text.matchAll(UNIT), ({ 0: unit, index }) => ({
    start: index,
    end: index + unit.length,
    folded: fold(unit),
  }));
}

/** Two spellings of one name have the same folded form, but so may two words: see `isSameName`. It is stored, so it must not change. */
export function foldName(name: string): string {
  return foldUnits(unitsOf(name));
}

/** The folded units with a space between each two, also in unspaced scripts: so any of them can begin a match. */
export function spacedName(name: string): string {
  return unitsOf(name)
    .map((unit) => unit.folded)
    .join(" ");
}

export function foldUnits(units: readonly Pick<Unit, "folded">[]): string {
  const folded = units.map((unit) => unit.folded).join(" ");
  return folded.replaceAll(UNSPACED_GAP, "").slice(0, MAX_FOLDED_LENGTH).toWellFormed();
}

interface TrieNode<T> {
  next?: Map<string, TrieNode<T>>;
  values?: T[];
}

/** A name, as the units `first` to `last` inclusive. */
export interface NameMatch<T> {
  first: number;
  last: number;
  values: readonly T[];
}

/** Finds any number of names in one pass over a text. */
export class NameFinder<T> {
  readonly #root: TrieNode<T> = {};

  constructor(names: Iterable<readonly [string, T]>) {
    for (const [name, value] of names) {
      let node = this.#root;
      for (const { folded } of unitsOf(name)) {
        node.next ??= new Map<string, TrieNode<T>>();
        const child = node.next.get(folded) ?? {};
        node.next.set(folded, child);
        node = child;
      }
      node.values ??= [];
      node.values.push(value);
    }
  }

  /** Every match, nested and overlapping ones included, by start and then by length. */
  *matches(units: readonly Unit[]): Generator<NameMatch<T>> {
    for (let first = 0; first < units.length; first++) {
      let node: TrieNode<T> | undefined = this.#root;
      for (let last = first; last < units.length; last++) {
        node = node.next?.get(units[last].folded);
        if (!node) break;
        if (node.values) yield { first, last, values: node.values };
      }
    }
  }
}

/** Where a name first stands in a text. */
export function locateName(name: string, text: string): TextSpan | undefined {
  const units = unitsOf(text);
  for (const { first, last } of new NameFinder([[name, name]]).matches(units)) {
    return spanOf(text, { start: units[first].start, end: units[last].end });
  }
  return undefined;
}

export function spanOf(source: string, { start, end }: Stretch): TextSpan {
  return { start, end, text: source.slice(start, end) };
}
