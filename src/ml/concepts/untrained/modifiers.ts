// Which modifiers of a right head make a finer concept: "*wall* clock", but neither "*great* clock" nor "*Acme* clock".
import { foldUnits } from "../../../common/names.js";
import { type Item, type Word } from "../item.js";
import { type Evidence, isAttribute, isContentWord, type IsLabel, isParticiple } from "./evidence.js";
import type { Mention } from "./heads.js";

/** `phrase` has at least two words, and ends at `place`: a mention in prose, or the index of a title's word. */
export function modifierEvidence(
  item: Item,
  phrase: readonly Word[],
  place: Mention | number,
  isLabel: IsLabel,
): Evidence {
  const { wording } = item.language;
  const mention = typeof place === "number" ? undefined : place;
  const end = typeof place === "number" ? place : place.index;
  const start = end - phrase.length + 1;
  const first = phrase[0];
  const head = phrase[phrase.length - 1];
  const modifiers = phrase.slice(0, -1);
  const before = start > 0 ? item.words[start - 1] : undefined;
  // With a space at each end, so that only whole words match.
  const stemsOf = (words: readonly Word[]): string => ` ${words.map(({ stem }) => stem).join(" ")} `;
  return {
    bias: 1,
    modifiers: Math.log(modifiers.length),
    isInTitle: !mention,
    modifiersInTitle: mention ? 0 : Math.log(modifiers.length),
    modifiersOfPredicate: mention?.isPredicate ? Math.log(modifiers.length) : 0,
    isPredicate: mention?.isPredicate ?? false,
    isPointedAt: mention?.isPointedAt ?? false,
    isInName: mention !== undefined && stemsOf(item.nameWords).includes(stemsOf(phrase)),
    firstIsNoun: first.usualTag === "NOUN",
    firstIsAdjective: first.usualTag === "ADJECTIVE",
    firstIsAdverb: first.tag === "ADVERB",
    firstIsParticiple: isParticiple(first),
    firstIsAttribute: isAttribute(first, wording),
    opensName: first.stem === item.nameWords.at(0)?.stem,
    leavesAdjectiveBehind: before?.usualTag === "ADJECTIVE" && first.usualTag !== "ADJECTIVE",
    isWholePhrase: !isContentWord(before),
    hasPraise: modifiers.some(({ folded }) => wording.praise.has(folded)),
    hasDigit: modifiers.some(({ hasDigit }) => hasDigit),
    hasUnknownWord: modifiers.some(({ usualTag }) => usualTag === "NAME"),
    hasVerb: mention !== undefined && modifiers.some((word) => word.tag === "VERB" && !isParticiple(word)),
    hasProperName:
      !head.isCapitalised && modifiers.some(({ isCapitalised, tag }) => isCapitalised && tag !== "ADJECTIVE"),
    isLabel: isLabel(foldUnits(phrase)),
  };
}
