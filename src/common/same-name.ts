// Whether a name means a stored one. Folding only finds the candidates: "pâtes" and "pâtés" are two words.
import { foldName, PRINTABLE_ASCII } from "./names.js";

/** How closely two names that fold alike are spelt. Higher is closer. */
const CLOSENESS = { otherWord: 0, accentsLeftOut: 1, sameAccents: 2, sameLetters: 3 };
const LETTER = /[\p{L}\p{N}]([\u0300-\u036f]*)/gu;
/** Vietnamese writes both "hòa" and "hoà". */
const EARLY_TONE = /(?<=[OU])([\u0300\u0301\u0303\u0309\u0323])([AEY])(?![\p{L}\p{M}])/gu;
/** Careful writers leave these out too: the accent of a French capital, and the dots of ё. */
const OPTIONAL_ACCENT = /(?<=[AEI])(?<!\p{L}.)[\u0300-\u0302]|(?<=[еЕ])\u0308/gu;

/** Each accent with the number of its letter, so that spaces and endings do not count. */
function accentsOf(name: string): string {
  if (PRINTABLE_ASCII.test(name)) return "";
  const letters = name
    .normalize("NFKD")
    .toUpperCase()
    .replaceAll("I\u0307", "I")
    .replaceAll("\u0326", "\u0327") // Romanian ș is often typed as ş
    .replaceAll(EARLY_TONE, "$2$1")
    .matchAll(LETTER);
  return Array.from(letters, ([, accents], place) => accents && `${place}${accents}`).join("");
}

/** Of two names that fold alike, or would but for their spaces or endings. It is 0 if they are different words. */
export function closeness(one: string, other: string): number {
  if (one.toLowerCase().normalize() === other.toLowerCase().normalize()) return CLOSENESS.sameLetters;
  const [own, others] = [one, other].map(accentsOf);
  if (own === others) return CLOSENESS.sameAccents;
  if (!own || !others) return CLOSENESS.accentsLeftOut;
  const [needed, othersNeeded] = [one, other].map((name) =>
    accentsOf(name.normalize("NFD").replaceAll(OPTIONAL_ACCENT, "")),
  );
  return needed === othersNeeded ? CLOSENESS.accentsLeftOut : CLOSENESS.otherWord;
}

/** They differ at most in case, in spacing, and in that one of them is written without accents. */
export function isSameName(one: string, other: string): boolean {
  return foldName(one) === foldName(other) && closeness(one, other) > CLOSENESS.otherWord;
}

/** The candidates with the highest score, if that is above 0. */
export function closestBy<T>(candidates: readonly T[], scoreOf: (candidate: T) => number): T[] {
  const scores = candidates.map(scoreOf);
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? candidates.filter((_, index) => scores[index] === best) : [];
}

/**
 * Of the candidates that fold as the name does, those that it means: the ones spelt most like it. It means none if that
 * leaves a choice between different words, as "pates" does.
 */
export function meantBy<T>(name: string, candidates: readonly T[], nameOf: (candidate: T) => string): T[] {
  const closest = closestBy(candidates, (candidate) => closeness(name, nameOf(candidate)));
  return closest.every((candidate) => closeness(nameOf(closest[0]), nameOf(candidate)) > 0) ? closest : [];
}
