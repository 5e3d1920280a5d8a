// Which nouns of a description say what the item is.
import { foldUnits } from "../../../common/names.js";
import { groupBy, range, sum } from "../../../common/collections.js";
import { isNominal } from "../../language/language.js";
import { contains, type Item, type Word } from "../item.js";
import {
  type Evidence,
  isAttribute,
  isContentWord,
  type IsLabel,
  LIKELY_NAME_HEAD,
  phrasesEndingAt,
} from "./evidence.js";

const SENTENCE_ENDS = new Set([".", "!", "?", "。"]);
/** A full stop among the first few words is likelier to end an abbreviation than a sentence. */
const LEAST_SENTENCE_WORDS = 4;
/** How far back the subject of a copula, and the modifiers of a noun, are looked for. */
const MAX_SUBJECT_UNITS = 30;
const MAX_MODIFIER_WORDS = 12;
/** A preposition may be this many words before a phrase, since an article can stand between them. */
const PREPOSITION_REACH = 2;
/** Above this probability, a word of the name ends its phrase even where more of the name follows it. */
const SURE_NAME_HEAD = 0.5;
/** Brings the logarithm of a word's index to about 1. */
const LATENESS_SCALE = 4;
const MARK_AMONG_MODIFIERS = /^["'&%®™]$/u;
/** A plural, or a verb such as "features". */
const ENDS_IN_ONE_S = /[^s]s$/;

/** One place where a noun stands. */
export interface Mention {
  /** Of the description's words. */
  index: number;
  /** Not the "clock" of "clock face". */
  endsPhrase: boolean;
  /** "this wall clock" */
  isPointedAt: boolean;
  /** "The X200 is a flashlight" */
  isPredicate: boolean;
  /** It is denied, or is what the item is for or made of. */
  isInScope: boolean;
  followsPreposition: boolean;
}

export interface Head {
  mentions: Mention[];
  evidence: Evidence;
}

/** What there is to go by, beside the description's grammar. */
export interface Hints {
  /** For each word of the name, the probability that it is the name's head. */
  nameHeads: readonly number[];
  /** For each unit, the encoder's probability that its answer to "What is it?" ends there. */
  answers: Float32Array;
  isLabel: IsLabel;
}

/** Each noun once, with the evidence of all its mentions. */
export function headsOf(item: Item, { nameHeads, answers, isLabel }: Hints): Head[] {
  const { words, nameWords, units } = item;
  const { wording } = item.language;
  const nameWordsByStem = groupBy(range(nameWords.length), (index) => nameWords[index].stem);
  const asNameHead = (stem: string): number => sum((nameWordsByStem.get(stem) ?? []).map((index) => nameHeads[index]));
  const nouns = groupBy(mentionsOf(item, asNameHead), ({ index }) => words[index].stem);
  const bestNameHead = Math.max(0, ...[...nouns.keys()].map(asNameHead));
  const defining = new Set(item.language.definingHeads(units));
  const firstSentenceEnd = words.findIndex(
    ({ folded }, index) => index >= LEAST_SENTENCE_WORDS && SENTENCE_ENDS.has(folded),
  );

  return [...nouns].map(([stem, mentions]) => {
    // The mentions that can be about the item itself. `some` asks only those.
    const usable = mentions.filter(({ endsPhrase, isInScope }) => endsPhrase && !isInScope);
    const some = (test: (word: Word, mention: Mention) => boolean): boolean =>
      usable.some((mention) => test(words[mention.index], mention));
    const word = words[mentions[0].index];
    const answer = Math.min(1, sum(usable.map(({ index }) => answers[words[index].last])));
    const evidence = {
      bias: 1,
      nameHead: asNameHead(stem),
      rootOfNameHead: Math.sqrt(asNameHead(stem)),
      otherNameHead: bestNameHead - asNameHead(stem),
      isInName: nameWordsByStem.has(stem),
      neverEndsPhrase: mentions.every(({ endsPhrase }) => !endsPhrase),
      isAlwaysInScope: mentions.every(({ isInScope }) => isInScope),
      isPointedAt: some((_, { isPointedAt }) => isPointedAt),
      isPredicate: some((_, { isPredicate }) => isPredicate),
      isDefining: some(({ last }) => defining.has(last)),
      isDefiningPredicate: some(({ last }, { isPredicate }) => isPredicate && defining.has(last)),
      answer: Math.sqrt(answer),
      alwaysFollowsPreposition: !some((_, mention) => !mention.followsPreposition || mention.isPointedAt),
      isRepeated: usable.length > 1,
      isInFirstSentence: some((_, { index }) => firstSentenceEnd < 0 || index < firstSentenceEnd),
      lateness: Math.log1p(mentions[0].index) / LATENESS_SCALE,
      isAlwaysCapitalised: mentions.every(({ index }) => words[index].isCapitalised),
      isOnlyInName: mentions.every(({ index }) => item.nameSpans.some((name) => contains(name, words[index]))),
      isUnknown: word.usualTag === "NAME",
      isEmptyNoun: wording.emptyNouns.has(stem),
      isAttribute: isAttribute(word, wording),
      endsLabel: some((_, { index }) => phrasesEndingAt(words, index).some((phrase) => isLabel(foldUnits(phrase)))),
    };
    return { mentions, evidence };
  });
}

function mentionsOf(item: Item, asNameHead: (stem: string) => number): Mention[] {
  const { words, units } = item;
  const { wording } = item.language;
  const predicates = predicatesOfItem(item);
  // A tagger takes many a noun for a verb, "this wall *mount*", but not the name's own.
  const isNoun = (word: Word): boolean =>
    isContentWord(word) && !word.hasDigit && (isNominal(units[word.last]) || asNameHead(word.stem) > LIKELY_NAME_HEAD);
  const namePairs = new Set(item.nameWords.slice(1).map((word, index) => `${item.nameWords[index].stem} ${word.stem}`));
  // Whether the word and the next one also stand side by side in the name.
  const goesOnInName = (index: number): boolean =>
    isContentWord(words.at(index + 1)) && namePairs.has(`${words[index].stem} ${words[index + 1].stem}`);
  const endsPhrase = (index: number): boolean => {
    const next = words.at(index + 1);
    if (!next || next.hasDigit || isAttribute(next, wording)) return true;
    if (goesOnInName(index)) return asNameHead(words[index].stem) > SURE_NAME_HEAD;
    return !isNoun(next) || (next.isCapitalised && !words[index].isCapitalised);
  };
  return words.flatMap((word, index) => {
    if (!isNoun(word)) return [];
    const opening = openingOf(words, index, goesOnInName);
    const before = words.slice(Math.max(0, opening - PREPOSITION_REACH), opening).map(({ folded }) => folded);
    return {
      index,
      endsPhrase: endsPhrase(index),
      isPointedAt: words
        .slice(Math.max(0, opening - 1), index)
        .some(({ folded }) => wording.demonstratives.has(folded)),
      isPredicate: predicates.has(word.last),
      isInScope: item.scopes.some((scope) => contains(scope, word)),
      followsPreposition: before.some((folded) => wording.prepositions.has(folded)),
    };
  });
}

/** Where the modifiers of a noun begin. They do not reach back past a verb or a plural: "these boots feature rubber soles". */
function openingOf(words: readonly Word[], head: number, goesOnInName: (index: number) => boolean): number {
  const modifies = (index: number): boolean => {
    const word = words[index];
    if (word.folded === ",") return index > 0 && words[index - 1].tag === "ADJECTIVE";
    if (word.tag === "PUNCTUATION") return MARK_AMONG_MODIFIERS.test(word.folded);
    return isContentWord(word) && (word.isCapitalised || goesOnInName(index) || !ENDS_IN_ONE_S.test(word.folded));
  };
  let opening = head;
  while (opening > Math.max(0, head - MAX_MODIFIER_WORDS) && modifies(opening - 1)) opening--;
  return opening;
}

/** The last units of the nouns that a copula gives the item: its subject is a pronoun, or has words of the name. */
function predicatesOfItem({ units, words, nameWords, language: { wording } }: Item): Set<number> {
  const nameStems = new Set(nameWords.filter(isContentWord).map(({ stem }) => stem));
  const wordEndingAt = new Map(words.map((word) => [word.last, word]));
  const isAboutItem = (copula: number): boolean => {
    const distances = range(Math.min(copula, MAX_SUBJECT_UNITS));
    const nearestFirst = distances.flatMap((back) => wordEndingAt.get(copula - 1 - back) ?? []);
    const subject = nearestFirst.at(0);
    if (!subject || subject.folded === "," || wording.pronouns.has(subject.folded)) return true;
    // In the first sentence the name may stand anywhere before the copula. Later it must be right before it.
    const isFirstSentence = !nearestFirst.some(({ folded }) => SENTENCE_ENDS.has(folded));
    return (isFirstSentence ? nearestFirst : [subject]).some(({ stem }) => nameStems.has(stem));
  };
  return new Set(wording.predicates(units).flatMap(({ copula, heads }) => (isAboutItem(copula) ? heads : [])));
}
