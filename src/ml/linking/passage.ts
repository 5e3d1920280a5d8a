// A text as the linker reads it: its words, and what their capitals show.
import { type Stretch, type Unit, unitsOf, UNSPACED } from "../../common/names.js";
import { wordSet } from "../language/wording.js";

const HYPHENS = wordSet("- ‐ ‑ –");
const CAPITALISED = /^\p{Lu}/u;
const LOWER_CASE = /^\p{Ll}/u;
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, "u");
/** After these, any word may have a capital. */
const OPENERS = wordSet(`. ! ? : … " “ ‘ « ¿ ¡ * # > | • - — 。`);
const TITLES = wordSet("mr mrs ms dr prof st");
/** A title leaves these in lower case. */
const MINOR_WORDS = wordSet("a an and as at but by for from in of on or s the to vs with");
/** How many words away a word in lower case shows that a capital is not that of a heading. */
const HEADING_REACH = 8;
/** Enough for the segmenter to find the words at the ends of a name. */
const SEGMENTED_MARGIN = 8;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** The words `first` to `last`, inclusive. */
export interface Run {
  first: number;
  last: number;
}

export const isCapitalised = (word: string): boolean => CAPITALISED.test(word);
export const isUnspaced = (word: string): boolean => UNSPACED_START.test(word);

export class Passage {
  /** Without the hyphens that join words, so that "ice-cream" reads as "ice cream". */
  readonly words: Unit[];

  constructor(readonly text: string) {
    this.words = unitsOf(text).filter(
      ({ folded, start, end }, index, units) =>
        !(units[index - 1]?.end === start && units[index + 1]?.start === end && HYPHENS.has(folded)),
    );
  }

  /** Empty beyond the ends of the text, as `written` is. */
  folded(index: number): string {
    return this.words[index]?.folded ?? "";
  }

  written(first: number, last = first): string {
    if (first < 0 || last >= this.words.length) return "";
    return this.text.slice(this.words[first].start, this.words[last].end);
  }

  stretchOf({ first, last }: Run): Stretch {
    return { start: this.words[first].start, end: this.words[last].end };
  }

  /** What stands between a word and the one before it. */
  gapBefore(index: number): string {
    const isInside = index > 0 && index < this.words.length;
    return isInside ? this.text.slice(this.words[index - 1].end, this.words[index].start) : "\n";
  }

  opensSentence(index: number): boolean {
    if (this.gapBefore(index).includes("\n")) return true;
    const before = this.folded(index - 1);
    return OPENERS.has(before) && !(before === "." && TITLES.has(this.folded(index - 2)));
  }

  /** False in a heading that capitalises every word. */
  isRunningText(index: number): boolean {
    return [-1, 1].some((step) => {
      for (let near = index + step; Math.abs(near - index) <= HEADING_REACH; near += step) {
        if (this.gapBefore(step > 0 ? near : near + 1).includes("\n")) break;
        if (LOWER_CASE.test(this.written(near)) && !MINOR_WORDS.has(this.folded(near))) return true;
      }
      return false;
    });
  }

  /** Whether a word has a capital that only a name would have there. */
  hasTellingCapital(index: number): boolean {
    return isCapitalised(this.written(index)) && !this.opensSentence(index) && this.isRunningText(index);
  }

  /** In an unspaced script, whether a word lies across an end of the run, as 東京 does for 京都 in 東京都. */
  cutsWord(run: Run): boolean {
    if (!isUnspaced(this.folded(run.first)) && !isUnspaced(this.folded(run.last))) return false;
    const { start, end } = this.stretchOf(run);
    const offset = Math.max(0, start - SEGMENTED_MARGIN);
    const segments = segmenter.segment(this.text.slice(offset, end + SEGMENTED_MARGIN));
    const [opening, closing] = [start, end - 1].map((place) => {
      const { index = 0, segment = "" } = segments.containing(place - offset) ?? {};
      return { start: offset + index, end: offset + index + segment.length };
    });
    // A compound may hold a name whole, but one character of it says too little.
    const isInCompound = opening.start === closing.start && run.last > run.first;
    return !isInCompound && (opening.start < start || closing.end > end);
  }
}
