// What a name is made of: which words say what kind of thing it is, and which things it lists.
import { unique } from "../../../common/collections.js";
import { senseOf, sensesOf } from "../../language/wordnet.js";
import { type Spelling, spellingOf, withoutPlural } from "../spelling/spelling.js";

/** English only. In other languages these are rare, and the whole name is read as one thing with its last word as the head. */
const FUNCTION_WORDS = new Set(["a", "an", "and", "by", "for", "in", "of", "on", "or", "the", "to", "with", "s"]);
/** What follows one of these qualifies the head: "body of stomach" is a body. */
const QUALIFIER = /(?<=\S)\s(?:(?:of|for|in|with)\s|\().*/is;
const CONJUNCTION = /\s(?:&|and|or)\s|[,/]/i;
const MARK = /\d+|[\p{S}#%]|^[a-z]$/gu;
/** Longer names are sentences, and comparing them word by word would tell little. */
const MAX_WORDS = 12;
const MAX_LISTED = 4;
const LONGEST_ENTRY = 4;

/** One of the things that a name lists. "Camera Bags & Cases" has "camera bags", "cases" and "camera cases". */
export interface Reading {
  stems: string[];
  /** Of the longest ending that WordNet has. */
  senses: number[];
  /** The senses that those are kinds of. */
  broader: number[];
  /** Whether that ending is all of it. */
  isEntry: boolean;
}

export interface Phrase {
  text: string;
  spelling: Spelling;
  /** Without function words. */
  words: string[];
  stems: string[];
  /** The stems with nothing between them. */
  joined: string;
  /** Of several words. */
  initials?: string;
  /** Its numbers, symbols and lone letters, which set it apart from names that read much the same. */
  marks: string;
  /** The places of the words that say what kind of thing it is. */
  heads: number[];
  readings: Reading[];
}

export function phraseOf(text: string, lexicon: boolean): Phrase {
  const spelling = spellingOf(text);
  const words = contentOf(spelling).slice(-MAX_WORDS);
  const stems = words.map(withoutPlural);
  const main = text.replace(QUALIFIER, "");
  const parts = main === text && !CONJUNCTION.test(text) ? [words] : listedIn(main);
  const listed = parts.length > 0 ? parts : [words];
  const readings = listed.map((reading) => readingOf(reading, lexicon));
  const senses = lexicon && main !== text ? sensesOf(spelling.words) : [];
  if (senses.length > 0) readings.unshift({ stems, senses, broader: broaderThan(senses), isEntry: true });
  const heads = unique(listed.map((reading) => words.lastIndexOf(reading[reading.length - 1]))).filter((at) => at >= 0);
  const initials = stems.length > 1 ? stems.map((stem) => stem[0]).join("") : undefined;
  return {
    text,
    spelling,
    words,
    stems,
    joined: stems.join(""),
    initials,
    marks: words
      .flatMap((word) => word.match(MARK) ?? [])
      .sort()
      .join(" "),
    heads: heads.length > 0 ? heads : [words.length - 1],
    readings,
  };
}

const broaderThan = (senses: number[]): number[] => senses.flatMap((id) => senseOf(id).broaderIds);

function contentOf({ words }: Spelling): string[] {
  const content = words.filter(
    (word, place) => !FUNCTION_WORDS.has(word) || (word === "a" && place === words.length - 1),
  );
  return content.length > 0 ? content : [words.join("")];
}

function listedIn(text: string): string[][] {
  const parts = text
    .split(CONJUNCTION)
    .filter((part) => /[\p{L}\p{N}]/u.test(part))
    .slice(-MAX_LISTED)
    .map((part) => contentOf(spellingOf(part)).slice(-MAX_WORDS));
  if (parts.length < 2) return parts;
  const [first, last] = [parts[0], parts[parts.length - 1]];
  const isPlural = (part: string[]): boolean => /[^s]s$/.test(part[part.length - 1]);
  return parts.flatMap((part) => {
    // "Cat & Dog Beds" share their head, and "Camera Bags & Cases" may share their qualifier.
    const withHead = [...part, ...last.slice(1)];
    if (part !== last && last.length > 1 && !isPlural(part)) return isPlural(last) ? [withHead] : [part, withHead];
    return part.length === 1 && first.length > 1 ? [part, [...first.slice(0, -1), ...part]] : [part];
  });
}

function readingOf(words: string[], lexicon: boolean): Reading {
  const stems = words.map(withoutPlural);
  for (let start = Math.max(0, words.length - LONGEST_ENTRY); lexicon && start < words.length; start++) {
    const senses = sensesOf(words.slice(start));
    if (senses.length > 0) return { stems, senses, broader: broaderThan(senses), isEntry: start === 0 };
  }
  return { stems, senses: [], broader: [], isEntry: false };
}
