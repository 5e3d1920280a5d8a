// What an English text denies of an item, or only relates it to.
import { isHyphen, isHyphenated, isNominal, type TaggedUnit } from "./language.js";
import { markerFinder, type Scope, wordSet } from "./wording.js";

const phrases = (list: string): string[] => list.split(/,\s*/);

const findMarkers = markerFinder({
  DENIED: phrases(`not, n't, 't, isnt, arent, never, neither, nor, no longer, is no, are no, unlike, instead of,
    rather than, other than, mistaken for, confused with`),
  RELATED: phrases(`for, no, without, except, free of, free from, compatible with, works with, work with, use with,
    used with, comes with, come with, supplied with, equipped with, pairs with, made of, made from, made with, made out of,
    crafted from, built from, constructed of, constructed from, composed of, consists of, consisting of, derived from,
    contains, containing, fits, attaches to, connects to, similar to, related to, alternative to, resembles, resembling,
    looks like, look like, shaped like`),
  /** These follow what they speak of. */
  TRAILING: phrases(`not included, is not included, are not included, sold separately, is sold separately,
    are sold separately, -free, -compatible`),
  /** These contain a marker, and yet deny and relate nothing. */
  IDIOM: phrases(`not only, not just, not merely, not simply, n't just, 't just, 't only, not your average,
    not your ordinary, not your typical, no ordinary, is no ordinary, no better, is no better, for profit, not for profit,
    looking for, searching for, shop for, name for, term for, word for, stands for, short for`),
});

/** "A type of bird" is a bird. */
export const EMPTY_HEADS = wordSet("type kind form sort variety species member class group");
const INDEFINITE = wordSet("a an");
const DETERMINERS = wordSet("a an the any all most many some both other your every");
const CONJUNCTIONS = wordSet("and or nor &");
/** They can stand between a denial and its noun: "not *considered to be* a drug". */
const LINKS = wordSet("as to be been become contain include have");
const PARTICIPLE = /(ed|ing|meant|known)$/;
const MARKS_INSIDE_A_PHRASE = wordSet(`' " % / ® ™`);
const MAX_SCOPE_UNITS = 40;

export function englishScopes(units: readonly TaggedUnit[]): Scope[] {
  return findMarkers(units).flatMap(({ kind, first, last }): Scope[] => {
    if (kind === "TRAILING") return [{ kind: "RELATED", first: startOfNouns(units, first), last: first - 1 }];
    const isInCompound = isHyphen(units, first - 1) || isHyphen(units, last + 1);
    if (kind === "IDIOM" || isInCompound) return [];
    return [{ kind, first: last + 1, last: endOfList(units, last + 1) }];
  });
}

function startOfNouns(units: readonly TaggedUnit[], end: number): number {
  let start = end;
  while (start > end - MAX_SCOPE_UNITS && isNominal(units[start - 1])) start--;
  return start;
}

/** The last unit of the noun phrases that are listed from `start` on: "a phone, a tablet or a laptop". */
function endOfList(units: readonly TaggedUnit[], start: number): number {
  let end = start - 1;
  let hasNoun = false;
  // A comma may end the clause, as in "Made of oak, Harlow tables last". It was a list only if a conjunction follows.
  let isAfterComma = false;
  for (let index = start; index < Math.min(units.length, start + MAX_SCOPE_UNITS); index++) {
    const { folded } = units[index];
    if (folded === "," || CONJUNCTIONS.has(folded)) {
      if (startsClause(units, index, start)) break;
      isAfterComma = folded === "," && (hasNoun || isAfterComma);
      hasNoun = false;
    } else if (folded === "of" && EMPTY_HEADS.has(units[index - 1].folded)) hasNoun = false;
    else if (!continuesPhrase(units, index, hasNoun)) break;
    else if (isNominal(units[index])) {
      hasNoun = true;
      if (!isAfterComma) end = index;
    }
  }
  return end;
}

/** Whether what follows a comma or a conjunction is no longer an item of the list that began at `start`. */
function startsClause(units: readonly TaggedUnit[], joint: number, start: number): boolean {
  const next = units.at(joint + 1);
  if (!next || units[joint].folded === "or" || units[joint].folded === "nor") return false;
  if (INDEFINITE.has(next.folded)) return !INDEFINITE.has(units[start].folded);
  return next.folded === "the" || next.tag === "VERB";
}

/** Before its noun, a phrase may have more kinds of word than after it. */
function continuesPhrase(units: readonly TaggedUnit[], index: number, hasNoun: boolean): boolean {
  const { folded, tag } = units[index];
  if (["NOUN", "NAME", "ADJECTIVE", "NUMBER"].includes(tag)) return true;
  if (isHyphenated(units, index)) return true;
  if (MARKS_INSIDE_A_PHRASE.has(folded) || units[index - 1].folded === "'") return true;
  return !hasNoun && (tag === "ADVERB" || DETERMINERS.has(folded) || LINKS.has(folded) || PARTICIPLE.test(folded));
}
