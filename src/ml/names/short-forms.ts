// Which names are short for which: "Bohr" and "N. Bohr" for "Niels Bohr", and "Siemens" for "Siemens AG".
import { append, memoised, unique } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { unitsOf } from "../../common/names.js";

const LEGAL_FORM = / (inc|incorporated|ltd|limited|corp|corporation|co|company|plc|llc|gmbh|ag|sa|nv)$/;
export const PARTICLES = "van von de del della der den da di du la le y".split(" ");
const TITLES = "sir dame lord lady saint dr prof professor king queen president general".split(" ");
const GENERATION = / (jr|sr|[ivx]{1,4})$/;

/** The same for the spellings of one name: "the U.S." and "US", or "Zürich" and "ZURICH". Its words are folded. */
export function nameKey(name: string): string {
  const words = unitsOf(name)
    .map(({ folded }) => folded)
    .filter((word) => /^[\p{L}\p{N}]/u.test(word));
  if (words.length > 1 && words[0] === "the") words.shift();
  return words.join(words.every(isInitial) ? "" : " ");
}

const isInitial = (word: string): boolean => word.length === 1;

/** A person's name that could be many people's: "Bohr", "N. Bohr" or "van Gogh". */
export function isBare(key: string): boolean {
  return key
    .split(" ")
    .slice(0, -1)
    .every((word) => isInitial(word) || PARTICLES.includes(word));
}

function surnameOf(key: string): string {
  return key.replace(GENERATION, "").replace(/^.* /, "");
}

/** What a name has in common with all its short forms, and few others. */
function anchorsOf(key: string, type: NameType): string[] {
  if (type === "PERSON") return [surnameOf(key), key.split(" ")[0]];
  return type === "ORGANIZATION" ? [key.replace(LEGAL_FORM, "")] : [];
}

/**
 * In one text, middle names may be left out. Between texts only their initials may: John Adams is not John Quincy Adams.
 * A first name never may, since Aage Niels Bohr is the son of Niels Bohr.
 */
function isShortForPerson(short: string, full: string, isInOneText: boolean): boolean {
  const [own, others] = [short, full].map((key) =>
    key
      .split(" ")
      .filter((word, index, all) => index === all.length - 1 || word.length < 2 || !PARTICLES.includes(word)),
  );
  if (!short.includes(" ")) return short === surnameOf(full) || (isInOneText && short === others[0]);
  if (full.endsWith(` ${short}`))
    return isBare(short) || others.slice(0, -own.length).every((word) => isInitial(word) || TITLES.includes(word));
  if (own.length < 2 || own.length > others.length) return false;
  if (own.at(-1) !== others.at(-1) || surnameOf(short) !== surnameOf(full)) return false;
  const given = own.slice(0, -1);
  const startsAlike = given.every((word, index) => word === others[index] || word === others[index][0]);
  return startsAlike && (isInOneText || others.slice(given.length, -1).every(isInitial));
}

/** Some names of one type, by their keys, and the fullest name that each stands for. */
export class FullNames {
  readonly #byAnchor = new Map<string, string[]>();
  readonly #stated = new Map<string, string[]>();

  /** `areApart` may say that two names are different things' although one could be short for the other. */
  constructor(
    keys: Iterable<string>,
    private readonly type: NameType,
    private readonly scope: { isInOneText: boolean; areApart?: (short: string, full: string) => boolean },
  ) {
    for (const key of unique(keys))
      for (const anchor of unique(anchorsOf(key, type))) append(this.#byAnchor, anchor, key);
  }

  /** Records that a text has used the one for the other. Call it before `fullest`. */
  state(short: string, full: string): void {
    // Only a longer name can be the fuller, so that no two stand for each other.
    if (full.length > short.length) append(this.#stated, short, full);
  }

  /** Null for a name that could be short for several, and is no name in its own right. */
  readonly fullest: (key: string) => string | null = memoised((key: string) => {
    const meant = unique(this.#fuller(key).map(this.fullest)).filter((full) => full !== null);
    if (meant.length === 1) return meant[0];
    return meant.length > 1 && isBare(key) ? null : key;
  });

  #fuller(key: string): string[] {
    const { isInOneText, areApart } = this.scope;
    const isShortFor = (full: string): boolean =>
      full.length > key.length &&
      (this.type === "PERSON" ? isShortForPerson(key, full, isInOneText) : full.replace(LEGAL_FORM, "") === key) &&
      !areApart?.(key, full);
    const alike = this.#byAnchor.get(anchorsOf(key, this.type)[0]) ?? [];
    return [...alike.filter(isShortFor), ...(this.#stated.get(key) ?? [])];
  }
}

export function isLikeAcronym(name: string): boolean {
  return /^(?=.*\p{Lu}.*\p{Lu})[\p{L}\p{N}.&-]{2,10}$/u.test(name);
}

/** Of its capitalised words, as a key. */
export function initialsOf(name: string): string {
  return nameKey((name.replace(/^The /, "").match(/(?<![\p{L}\p{M}])\p{Lu}/gu) ?? []).join(""));
}

/** Whether a text that puts one of them in brackets after the other is defining an acronym. */
export function isAcronymOf(acronym: string, name: string, type: NameType): boolean {
  const words = nameKey(name).split(" ");
  if (!isLikeAcronym(acronym) || words.length < 2) return false;
  // Many an organisation has its acronym from another language, as CERN does.
  if (type === "ORGANIZATION" && words.length > 2) return true;
  const letters = [...nameKey(acronym).replaceAll(" ", "")];
  return new RegExp(`^${letters.join(".*")}`, "u").test(words.map(([first]) => first).join(""));
}

/** Two to four words, of which the first and the last have a capital. */
export function isLikeFullName(name: string): boolean {
  return /^(?!The )\p{Lu}\S* (\S+ ){0,2}\p{Lu}\S*$/u.test(name);
}
