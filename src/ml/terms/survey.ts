// One pass over the documents: each noun phrase that the taxonomy lacks, and how it stands to those that it has.
import { memoised } from "../../common/collections.js";
import { spanOf, type Stretch, type TextSpan } from "../../common/names.js";
import { sentencesOf } from "../../common/sentences.js";
import type { Language, Tag, Word } from "../language/language.js";
import type { CorpusDocument } from "../sets/corpus-survey.js";
import { forgetRarest, listsOf, runsOf, SHORTEST_LIST } from "../sets/mining.js";
import { isCapitalised, keyOf } from "./forms.js";

const MAX_WORDS = 3;
const MAX_CHARACTERS = 60;
/** Bounds the memory: beyond this many phrases, the rarest are forgotten. */
const MAX_PHRASES = 200_000;
const MOST_COMPANY = 20;
const CONTEXT_CHARACTERS = 120;
/** A shorter sentence is a heading or a caption, which makes a poor example. */
const SHORTEST_EXAMPLE = 40;
const PARTICIPLE = /..(?:ed|ing)$/;
const POSSESSIVE = /^['’]s $/;
const WORD = /^\p{L}[\p{L}\p{M}\p{N}'’-]*$/u;

export type Example = { span: TextSpan; before: string; after: string };

/** Each number but `documentCount` counts occurrences. */
export interface Phrase {
  /** The keys of its words. */
  words: string[];
  firstTag: Tag;
  spellings: Map<string, number>;
  count: number;
  documentCount: number;
  /** As a whole noun phrase, and as the end of one. */
  whole: number;
  head: number;
  /** Written as a name. */
  named: number;
  listed: number;
  /** In a list with a concept, under one in a Hearst pattern, and in a sentence with one. */
  besideKnown: number;
  underKnown: number;
  nearKnown: number;
  /** The keys of the first few other phrases that it is listed with. */
  company: string[];
  lastDocumentId: number;
  best: { worth: number; documentId: number; example: Example };
}

interface Token extends Word {
  text: string;
  key: string;
}

type Run = Token[];

/** Where a run stands. */
interface Setting {
  document: CorpusDocument;
  sentence: Stretch;
  neighbours: Run[];
  listed: boolean;
  besideKnown: boolean;
  underKnown: boolean;
  nearKnown: boolean;
}

const isNoun = ({ tag }: Pick<Word, "tag">): boolean => tag === "NOUN" || tag === "NAME";
const keyOfRun = (run: Run): string => run.map(({ key }) => key).join("");
const withoutMarks = (text: string): string => text.replaceAll(/[\s,，(]/g, "");

export class TermSurvey {
  /** By key. */
  readonly phrases = new Map<string, Phrase>();
  readonly wordCounts = new Map<string, number>();
  readonly #keyOf = memoised(keyOf);
  /** What a Hearst pattern has between the class and its members, and between the members and their class. */
  readonly #beforeMembers: Set<string>;
  readonly #afterMembers: Set<string>;

  constructor(
    private readonly language: Language,
    /** The keys of the concepts' names. */
    readonly known: ReadonlySet<string>,
  ) {
    const infixes = (shape: RegExp): Set<string> =>
      new Set(language.hearstPatterns.flatMap((pattern) => shape.exec(pattern)?.slice(1).map(withoutMarks) ?? []));
    this.#beforeMembers = infixes(/^Y(.+)X/);
    this.#afterMembers = infixes(/^X(.+)Y/);
  }

  read(document: CorpusDocument): void {
    const words = this.language.words(document.text);
    let next = 0;
    for (const sentence of sentencesOf(document.text)) {
      const first = next;
      while (next < words.length && words[next].end <= sentence.end) next++;
      this.#readSentence(words.slice(first, next), sentence, document);
    }
    forgetRarest(this.phrases, MAX_PHRASES, ({ count, besideKnown }) => count + besideKnown);
  }

  #readSentence(words: readonly Word[], sentence: Stretch, document: CorpusDocument): void {
    const { text } = document;
    const runs = this.#nounPhrases(words, text);
    const known = new Set(runs.filter((run) => run.some((_, at) => this.known.has(keyOfRun(run.slice(at))))));
    const lists = listsOf(runs, text, this.language);
    const gapAfter = (index: number): string =>
      withoutMarks(text.slice(lists[index].at(-1)?.at(-1)?.end, lists[index + 1][0][0].start));
    lists.forEach((list, index) => {
      const classBefore = index > 0 && this.#beforeMembers.has(gapAfter(index - 1)) && lists[index - 1].at(-1);
      const classAfter = index + 1 < lists.length && this.#afterMembers.has(gapAfter(index)) && lists[index + 1][0];
      const knownInList = list.filter((run) => known.has(run)).length;
      for (const [place, run] of list.entries()) {
        const itself = Number(known.has(run));
        this.#countParts(run, {
          document,
          sentence,
          neighbours: [list[place - 1], list[place + 1]].filter(Boolean),
          listed: list.length >= SHORTEST_LIST,
          besideKnown: knownInList > itself,
          underKnown: [classBefore, classAfter].some((named) => named && known.has(named)),
          nearKnown: known.size > itself,
        });
      }
    });
  }

  /** Adjectives and participles, and then nouns. */
  #nounPhrases(words: readonly Word[], text: string): Run[] {
    const tokens = words.flatMap((_, index): Token | [] => {
      const { start, end, tag } = this.#reread(words, index, text);
      const word = text.slice(start, end);
      const canBeInPhrase = isNoun({ tag }) || tag === "ADJECTIVE" || (tag === "VERB" && PARTICIPLE.test(word));
      if (!canBeInPhrase || word.length > MAX_CHARACTERS || !WORD.test(word)) return [];
      if (this.language.vagueWords.has(word.toLowerCase())) return [];
      return { start, end, tag, text: word, key: this.#keyOf(word) };
    });
    for (const { key } of tokens) this.wordCounts.set(key, (this.wordCounts.get(key) ?? 0) + 1);
    return runsOf(tokens, text, (last, next) => isNoun(next) || !isNoun(last) || text[last.end] === "-")
      .map((run) => run.slice(0, run.findLastIndex(isNoun) + 1))
      .filter(({ length }) => length > 0);
  }

  /** "*Crohn's* disease" is one phrase. A tagger takes the noun in "of *lactose*" and "plum, *cherry* and" for an adjective. */
  #reread(words: readonly Word[], index: number, text: string): Word {
    const word = words[index];
    const [before, after] = [words[index - 1], words[index + 1]] as (Word | undefined)[];
    if (word.tag === "NAME" && POSSESSIVE.test(text.slice(word.end, word.end + 3)))
      return { ...word, end: word.end + 2, tag: "ADJECTIVE" };
    if (word.tag !== "ADJECTIVE" || !before || !after || !["PUNCTUATION", "FUNCTION"].includes(after.tag)) return word;
    const { articles, prepositions } = this.language.wording;
    const previous = text.slice(before.start, before.end).toLowerCase();
    const followsNoun = index > 1 && isNoun(words[index - 2]) && this.language.listSeparator.test(` ${previous} `);
    const isInNounsPlace = followsNoun || articles.has(previous) || prepositions.has(previous);
    return isInNounsPlace && text[word.end] !== "-" ? { ...word, tag: "NOUN" } : word;
  }

  /** Every short stretch of the run that ends in a noun, and cuts no hyphenated word. */
  #countParts(run: Run, setting: Setting): void {
    const { text } = setting.document;
    run.forEach(({ end, tag }, last) => {
      if (!isNoun({ tag }) || text[end] === "-") return;
      for (let first = last; first >= Math.max(0, last + 1 - MAX_WORDS); first--) {
        const { start } = run[first];
        if (text[start - 1] === "-" || end - start < 2 || end - start > MAX_CHARACTERS) continue;
        const isHead = last === run.length - 1;
        this.#count(run.slice(first, last + 1), isHead, isHead && first === 0, setting);
      }
    });
  }

  #count(part: Run, isHead: boolean, isWhole: boolean, setting: Setting): void {
    const key = keyOfRun(part);
    if (this.known.has(key)) return;
    const { document, sentence } = setting;
    const head = part[part.length - 1];
    const span = spanOf(document.text, { start: part[0].start, end: head.end });
    const worth =
      2 * Number(isWhole) + 2 * Number(sentence.end - sentence.start >= SHORTEST_EXAMPLE) + Number(setting.nearKnown);
    const asBest = (): Phrase["best"] => ({ worth, documentId: document.id, example: exampleOf(span, setting) });
    const phrase = this.phrases.get(key) ?? this.#add(part, asBest());
    if (worth > phrase.best.worth) phrase.best = asBest();

    // A capital at the start of a sentence says nothing.
    const opensSentence = span.start === sentence.start && /^\p{Lu}\p{Ll}/u.test(span.text);
    const spelling = copyOf(opensSentence ? span.text[0].toLowerCase() + span.text.slice(1) : span.text);
    phrase.spellings.set(spelling, (phrase.spellings.get(spelling) ?? 0) + 1);
    phrase.count++;
    phrase.documentCount += Number(phrase.lastDocumentId !== document.id);
    phrase.lastDocumentId = document.id;
    phrase.named += Number(isCapitalised(head.text) || (head.tag === "NAME" && !/\p{Ll}/u.test(head.text)));
    phrase.nearKnown += Number(setting.nearKnown);
    phrase.whole += Number(isWhole);
    if (!isHead) return;
    phrase.head++;
    if (phrase.company.length < MOST_COMPANY) phrase.company.push(...setting.neighbours.map(keyOfRun));
    phrase.listed += Number(setting.listed);
    phrase.besideKnown += Number(setting.besideKnown);
    phrase.underKnown += Number(setting.underKnown);
  }

  #add(part: Run, best: Phrase["best"]): Phrase {
    const phrase: Phrase = {
      words: part.map(({ key }) => key),
      firstTag: part[0].tag,
      spellings: new Map<string, number>(),
      count: 0,
      documentCount: 0,
      whole: 0,
      head: 0,
      named: 0,
      listed: 0,
      besideKnown: 0,
      underKnown: 0,
      nearKnown: 0,
      company: [],
      lastDocumentId: -1,
      best,
    };
    this.phrases.set(keyOfRun(part), phrase);
    return phrase;
  }
}

/** A slice of a string keeps the whole document alive. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

function exampleOf({ start, end, text }: TextSpan, { document, sentence }: Setting): Example {
  const from = Math.max(sentence.start, start - CONTEXT_CHARACTERS);
  const to = Math.min(sentence.end, end + CONTEXT_CHARACTERS);
  const [before, after] = [document.text.slice(from, start), document.text.slice(end, to)];
  // Where a long sentence is cut, the broken word goes too.
  return {
    span: { start, end, text: copyOf(text) },
    before: copyOf(from > sentence.start ? before.replace(/^(?:\S{0,30} |.)/su, "") : before),
    after: copyOf(to < sentence.end ? after.replace(/(?: \S{0,30}|.)$/su, "") : after),
  };
}
