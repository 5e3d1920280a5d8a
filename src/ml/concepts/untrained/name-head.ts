// Which word of a name says what the item is: "Acme Steel Water *Bottle* 750ml - Blue", "*Head* of Sales".
import { foldUnits } from "../../../common/names.js";
import type { Wording } from "../../language/wording.js";
import { softmax } from "../../vectors.js";
import { type Word } from "../item.js";
import {
  type Evidence,
  isAttribute,
  isContentWord,
  type IsLabel,
  isParticiple,
  logOdds,
  phrasesEndingAt,
  type Weights,
} from "./evidence.js";

/** These do not end a part of a name: `12" x 18" Sign`, "Salt & Pepper Mill". */
const MARKS_WITHIN_A_PART = /^["'.&%#!®™]$/u;
const OPENING_BRACKET = /\p{Ps}/u;
const CLOSING_BRACKET = /\p{Pe}/u;
/** A longer name with an article in it is likelier to be a listing than a title such as "The Last Orchard". */
const MAX_SENTENCE_LIKE_WORDS = 8;

/** A stretch of the name between two separators or prepositions. */
interface Part {
  /** Indices of its words. */
  members: number[];
  followsPreposition: boolean;
  precedesPreposition: boolean;
  isInBrackets: boolean;
}

/** For each word, the probability that it is the head. They sum to less than 1, since a proper name has none. */
export function nameHeads(words: readonly Word[], wording: Wording, isLabel: IsLabel, weights: Weights): number[] {
  const options = nameHeadEvidence(words, wording, isLabel);
  const optionLogits = options.map(({ evidence }) => logOdds(evidence, weights));
  // The first option, with a logit of 0, is that the name has no head.
  const shares = softmax(Float32Array.from([0, ...optionLogits])).subarray(1);
  const probabilities = words.map(() => 0);
  options.forEach(({ index }, option) => (probabilities[index] = shares[option]));
  return probabilities;
}

export function nameHeadEvidence(
  words: readonly Word[],
  wording: Wording,
  isLabel: IsLabel,
): { index: number; evidence: Evidence }[] {
  const isPlain = (index: number): boolean => !words[index].hasDigit && !isAttribute(words[index], wording);
  const isNoun = (index: number): boolean => isPlain(index) && ["NOUN", "VERB"].includes(words[index].usualTag);
  const parts = partsOf(words, wording);
  const isSentenceLike =
    words.length <= MAX_SENTENCE_LIKE_WORDS && words.some(({ folded }) => wording.articles.has(folded));
  const firstWithNoun = parts.find(({ members }) => members.some(isNoun));
  return parts.flatMap((part) => {
    const plain = part.members.filter(isPlain);
    const nouns = part.members.filter(isNoun);
    return part.members.map((index) => {
      const word = words[index];
      const labels = phrasesEndingAt(words, index).filter((phrase) => isLabel(foldUnits(phrase)));
      const evidence = {
        bias: 1,
        isNoun: word.usualTag === "NOUN",
        isVerb: word.usualTag === "VERB",
        isUnknown: word.usualTag === "NAME",
        isParticiple: isParticiple(word),
        hasDigit: word.hasDigit,
        isAttribute: isAttribute(word, wording),
        isEmptyNoun: wording.emptyNouns.has(word.stem),
        isAgentNoun: wording.agentNoun.test(word.folded),
        isLastPlainWord: index === plain.at(-1),
        isLastNoun: index === nouns.at(-1),
        precedesNoun: nouns.includes(index + 1),
        precedesNumber: words.at(index + 1)?.hasDigit ?? false,
        followsNoun: nouns.includes(index - 1),
        opensLongerPart: index === part.members[0] && part.members.length > 1,
        isInFirstPartWithNoun: part === firstWithNoun,
        isInShortPart: part.members.length <= 2 && parts.length > 1,
        isInShortName: words.length <= 2,
        followsPreposition: part.followsPreposition,
        isObjectOfPreposition: part.followsPreposition && part.members.length <= 3,
        precedesPreposition: part.precedesPreposition && index === plain.at(-1),
        isInBrackets: part.isInBrackets,
        isInSentenceLikeName: isSentenceLike,
        isLastOfLongPart: index === plain.at(-1) && plain.length > 3,
        endsLabel: labels.length > 0,
        endsLongerLabel: labels.some((phrase) => phrase.length > 1),
      };
      return { index, evidence };
    });
  });
}

function partsOf(words: readonly Word[], wording: Wording): Part[] {
  const newPart = (traits: Partial<Part> = {}): Part => ({
    members: [],
    followsPreposition: false,
    precedesPreposition: false,
    isInBrackets: false,
    ...traits,
  });
  const parts = [newPart()];
  words.forEach((word, index) => {
    const part = parts[parts.length - 1];
    if (wording.prepositions.has(word.folded)) {
      // "Set of 6 Glasses" and "For Nova 12 Case" name the item after the preposition.
      const isLeading =
        part.members.length === 0 || (words.at(index + 1)?.hasDigit === true && part.members.length === 1);
      part.precedesPreposition = !isLeading;
      if (isLeading) part.members = [];
      else parts.push(newPart({ followsPreposition: true, isInBrackets: part.isInBrackets }));
    } else if (isContentWord(word)) {
      part.members.push(index);
    } else if (word.tag === "PUNCTUATION" && !MARKS_WITHIN_A_PART.test(word.folded)) {
      const staysInBrackets = part.isInBrackets && !CLOSING_BRACKET.test(word.folded);
      parts.push(newPart({ isInBrackets: OPENING_BRACKET.test(word.folded) || staysInBrackets }));
    }
  });
  return parts;
}
