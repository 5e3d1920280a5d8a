// What one pass over the documents learns about each name.
import type { Cloze } from "../encoder/masked-model.js";
import type { Language } from "../language/language.js";
import { patternBag, topicBag } from "./bags.js";
import type { IndexedName } from "./indexed-names.js";
import { clozeKey } from "./mask-vectors.js";
import { type Mention, MentionFinder } from "./mentions.js";

/** A window is the text around a mention: this much on each side. */
const WINDOW_CHARACTERS = 70;
/** How many places apart in a list two names still count as listed together. */
const LIST_REACH = 3;
/** Of the names that one is listed with, how many are kept. */
const LISTED_NAMES = 50;
/** A longer name is not looked for in the documents. */
const MAX_MENTION_LENGTH = 200;
/** Of a name's windows, how many have their words counted. */
export const SAMPLED_WINDOWS = 64;
export const NUMBERS_PER_MENTION = 4;

export interface CorpusDocument {
  id: number;
  text: string;
}

export interface Corpus {
  /** Empty at the end of the corpus. */
  documentsAfter(id: number): Promise<CorpusDocument[]>;
}

export async function* pagesOf(corpus: Corpus): AsyncGenerator<CorpusDocument[]> {
  let page = await corpus.documentsAfter(0);
  while (page.length > 0) {
    yield page;
    page = await corpus.documentsAfter(page[page.length - 1].id);
  }
}

export class CorpusSurvey {
  /** Four numbers for each mention: its name, document id, start and end. */
  readonly mentions: number[] = [];
  /** By name: the windows with the lowest keys. That is a fair sample, which new documents change little. */
  readonly #windows: { key: number; cloze: Cloze }[][];
  /** By name: how often each other name is listed with it. */
  readonly #listedWith: Map<number, number>[];
  readonly #finder: MentionFinder;

  constructor(
    private readonly names: readonly string[],
    /** Of a name's windows, how many have their words counted, and how many are encoded. */
    private readonly windowsPerName: { sampled: number; encoded: number },
    private readonly language: Language,
  ) {
    this.#finder = new MentionFinder(names.map((name) => (name.length > MAX_MENTION_LENGTH ? "" : name)));
    this.#windows = names.map(() => []);
    this.#listedWith = names.map(() => new Map<number, number>());
  }

  read({ id, text }: CorpusDocument): void {
    let list: Mention[] = [];
    for (const mention of this.#finder.mentions(text)) {
      const { name, start, end } = mention;
      this.mentions.push(name, id, start, end);
      this.#offerWindow(name, windowAround(text, mention));
      const previous = list.at(-1);
      const continuesList = previous && this.language.listSeparator.test(text.slice(previous.end, start));
      list = continuesList ? list.slice(-LIST_REACH) : [];
      for (const other of list.filter((listed) => listed.name !== name)) {
        this.#countListing(name, other.name);
        this.#countListing(other.name, name);
      }
      list.push(mention);
    }
  }

  /** The windows to encode. */
  clozesOf(name: number): Cloze[] {
    return this.#windows[name].slice(0, this.windowsPerName.encoded).map(({ cloze }) => cloze);
  }

  findingsOf(name: number): Omit<IndexedName, "mined"> {
    const sample = this.#windows[name].map(({ cloze }) => cloze);
    return {
      name: this.names[name],
      windows: this.clozesOf(name).map(clozeKey),
      listedWith: [...this.#listedWith[name]].sort(([, a], [, b]) => b - a).slice(0, LISTED_NAMES),
      patterns: patternBag(sample),
      topics: topicBag(sample),
    };
  }

  #countListing(name: number, other: number): void {
    this.#listedWith[name].set(other, (this.#listedWith[name].get(other) ?? 0) + 1);
  }

  #offerWindow(name: number, cloze: Cloze): void {
    const kept = this.#windows[name];
    const key = clozeKey(cloze);
    const most = Math.max(this.windowsPerName.sampled, this.windowsPerName.encoded);
    const place = kept.findLastIndex((window) => window.key <= key) + 1;
    const isRepeat = kept[place - 1]?.key === key;
    if (place >= most || isRepeat) return;
    // A copy, because a slice of a string keeps the whole document alive.
    kept.splice(place, 0, { key, cloze: structuredClone(cloze) });
    kept.length = Math.min(kept.length, most);
  }
}

function windowAround(text: string, { start, end }: Mention): Cloze {
  return {
    before: text.slice(Math.max(0, start - WINDOW_CHARACTERS), start).toWellFormed(),
    after: text.slice(end, end + WINDOW_CHARACTERS).toWellFormed(),
  };
}
