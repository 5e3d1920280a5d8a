// The hierarchy in codes such as 01, 01.1 and 01.1.1, or 1, 11 and 111, or 1000, 1100 and 1110.
import { groupBy, range } from "../../common/collections.js";
import { MOST, share } from "./sheet-cells.js";

const SEPARATOR = /[-._/: ]/;
/** Splits a code at its last separator: 01.1.2 into 01.1 and 2. */
const LAST_SEGMENT = /^(.+)[-._/: ]([^-._/: ]+)$/;
/** Letters that head a part of the list, as A heads 01 to 03. */
const SECTION = /^[A-Z]{1,4}$/;
/** It has a digit, or no lower-case letter. */
const UNLIKE_A_WORD = /\d|^[^a-z]+$/;
/** Such as 31-33. */
const NUMBER_RANGE = /^([1-9]\d)-(\d\d)$/;
/** The -2 of 03100000-2. */
const CHECK_DIGIT = /(?<=^\d{6,})-\d$/;
/** Read in pairs of digits, the code has one from 01 to 09 after the first. */
const PAIR_WITH_LEADING_ZERO = /^(\d\d)+0[1-9](\d\d)*$/;
/** How the code of a first child ends. */
const FIRST_CHILD_ENDING = /[01A]$/i;
/** Such as `1.2. Tools` or `1.2 - Tools`. */
export const CODE_THEN_LABEL = /^\s*(\S+?)\.?\s+(?:[-–:]\s+)?(.*)$/;
const MAX_CODE_LENGTH = 100;

/** Density is judged on this share of the numbers, the lowest, so that a last code such as 999 for "Other" does not count. */
const JUDGED_SHARE = 0.9;
/** Numbers that fill this share of their span are running numbers. */
const RUNNING_DENSITY = 0.7;
/** This share is enough if they are also seen to carry, as from 19 to 20. */
const RUNNING_DENSITY_WITH_CARRIES = 0.3;

export interface CodeTree {
  /** By code. */
  parents: Map<string, string>;
  /** As opposed to running numbers, or ids that only happen to start alike. */
  isConvincing: boolean;
}

/** `codes` are distinct, and in the order of the sheet. */
export function codeTree(codes: readonly string[]): CodeTree {
  const short = codes.filter((code) => code.length <= MAX_CODE_LENGTH);
  const isSectioned = SECTION.test(codes[0]) && share(codes, (code) => /\d/.test(code)) > 0.5;
  const trees = [bySegments, byPrefixes, byPadding].map((read) =>
    read(isSectioned ? short.filter((code) => !SECTION.test(code)) : short),
  );
  const best =
    trees.find(({ isConvincing }) => isConvincing) ?? trees.find(({ parents }) => parents.size > 0) ?? trees[0];
  // Sections may be all the hierarchy there is.
  const hasOnlySections = isSectioned && !best.isConvincing && codes.filter((code) => SECTION.test(code)).length > 1;
  const parents = hasOnlySections ? new Map<string, string>() : best.parents;
  if (isSectioned) addSections(codes, parents);
  const isConvincing =
    best.isConvincing || (hasOnlySections && codes.every((code) => SECTION.test(code) || parents.has(code)));
  // Words such as "tea" and "tea-towels" start alike by chance.
  const areCodes = share(codes, (code) => UNLIKE_A_WORD.test(code)) > 0.5;
  return { parents, isConvincing: isConvincing && areCodes };
}

/** Whether the first codes of a long sheet make it worth looking at the rest. */
export function mayFormTree(firstCodes: readonly string[]): boolean {
  const { parents, isConvincing } = codeTree(firstCodes);
  return isConvincing || (parents.size > 0 && !areRunning(firstCodes));
}

/** A letter heads the codes that start with it, or else those below it, as in A, 01, 01.1, B, 05. */
function addSections(codes: readonly string[], parents: Map<string, string>): void {
  const sections = new Set(codes.filter((code) => SECTION.test(code)));
  const headsItsRows = codes.every((code, index) => !sections.has(code) || !sections.has(codes[index + 1]));
  let sectionAbove: string | undefined;
  for (const code of codes) {
    if (sections.has(code)) sectionAbove = code;
    else if (!parents.has(code)) {
      const letters = /^[A-Z]*/.exec(code)?.[0] ?? "";
      const section = sections.has(letters) ? letters : headsItsRows && sectionAbove;
      if (section) parents.set(code, section);
    }
  }
}

/** A code that has a separator. `bare` is the code without padding or a final dot, and consists of `stem` and `last`. */
interface SplitCode {
  code: string;
  bare: string;
  stem: string;
  last: string;
}

/** Codes with separators, such as 1, 1.1 and 1.1.1. */
function bySegments(codes: readonly string[]): CodeTree {
  const written = new Set(codes.map((code) => code.replace(/\.$/, "")));
  // 1.0 stands for 1, unless 1 is listed too: then it is a child of that.
  const unpadded = (code: string): string => {
    const shorter = code.replace(/\.0+$/, "");
    return shorter === code || written.has(shorter) ? code : unpadded(shorter);
  };
  const listed = new Map(codes.map((code) => [unpadded(code.replace(/\.$/, "")), code] as const).reverse());
  const split = [...listed].flatMap(([bare, code]): SplitCode | [] => {
    const parts = LAST_SEGMENT.exec(bare);
    return parts ? { bare, code, stem: parts[1], last: parts[2] } : [];
  });
  const digitsNest = lastDigitsNest(split, listed);
  const parents = new Map<string, string>();
  for (const { bare, code, stem } of split) {
    const parent = (digitsNest ? listed.get(bare.slice(0, -1)) : undefined) ?? listed.get(unpadded(stem));
    if (parent) parents.set(code, parent);
  }
  // The first levels may have no separator, as in 01, 0101 and 0101.21, or 500, 520 and 523.2.
  const unsplit = [...listed.values()].filter((code) => !LAST_SEGMENT.test(code));
  const ownLinks = parents.size;
  const plain = [byPrefixes, byPadding].map((read) => read(unsplit)).find(({ isConvincing }) => isConvincing);
  for (const [code, parent] of plain?.parents ?? []) parents.set(code, parent);
  // The roots may have separators of their own, as "CAT-1" does.
  const segments = (code: string): number => code.split(SEPARATOR).length;
  const fewest = [...listed.keys()].reduce((least, bare) => Math.min(least, segments(bare)), Infinity);
  const below = split.filter(({ bare }) => segments(bare) > fewest).length;
  return { parents, isConvincing: ownLinks > 0 && ownLinks >= MOST * below };
}

/** 1.10 follows 1.9 in an outline. But where there is no 01.9, the code 01.11 is below 01.1. */
function lastDigitsNest(split: readonly SplitCode[], listed: ReadonlyMap<string, string>): boolean {
  const ambiguous = split.filter(({ bare, stem }) => listed.has(stem) && listed.has(bare.slice(0, -1)));
  const countingPastNine = ambiguous.filter(({ bare, last }) => {
    const start = bare.slice(0, -last.length);
    return listed.has(`${start}${Number(last) - 1}`) && listed.has(`${start}10`);
  });
  return (
    ambiguous.length > 1 &&
    countingPastNine.length * 2 < ambiguous.length &&
    !ambiguous.every(({ last }) => last.endsWith("0"))
  );
}

/** Codes that grow longer with each level, such as 1, 11 and 111. */
function byPrefixes(codes: readonly string[]): CodeTree {
  // A range stands for each of its numbers.
  const stems = codes.flatMap((code): [string, string][] => {
    const [first, last] = NUMBER_RANGE.exec(code)?.slice(1).map(Number) ?? [0, 0];
    return last > first ? range(last - first + 1).map((step) => [String(first + step), code]) : [[code, code]];
  });
  const tree = byStems(new Map(stems));
  return { ...tree, isConvincing: tree.isConvincing && !areRunning(codes) };
}

/** Codes that zeros fill up to one length, such as 1000, 1100 and 1110. */
function byPadding(codes: readonly string[]): CodeTree {
  const digits = codes.map((code) => code.replace(CHECK_DIGIT, ""));
  if (codes.length === 0 || !digits.every((code) => /^\d{3,}$/.test(code) && code.length === digits[0].length))
    return { parents: new Map(), isConvincing: false };
  // With two digits to a level, 10101511 is beside 10101510, and not below it.
  const hasPairs = digits[0].length >= 6 && share(digits, (code) => PAIR_WITH_LEADING_ZERO.test(code)) > 0.1;
  const padding = hasPairs ? /(?<=.)(00)+$/ : /(?<=.)0+$/;
  const codeOfStem = new Map(digits.map((code, index) => [code.replace(padding, ""), codes[index]]));
  const tree = byStems(codeOfStem, { maySkipLevels: true });
  return { ...tree, isConvincing: tree.isConvincing && !areRunning(digits) };
}

/** The parent is the code whose stem is the longest start of one's own. */
function byStems(codeOfStem: Map<string, string>, { maySkipLevels = false } = {}): CodeTree {
  const stems = [...codeOfStem.keys()];
  const lengths = [...new Set(stems.map(({ length }) => length))].sort((a, b) => b - a);
  const links = stems.flatMap((stem) => {
    const shorter = lengths.filter((length) => length < stem.length);
    const length = shorter.find((candidate) => codeOfStem.has(stem.slice(0, candidate)));
    return length ? { stem, parent: stem.slice(0, length), isDirect: maySkipLevels || length === shorter[0] } : [];
  });
  const below = stems.filter(({ length }) => length > lengths[lengths.length - 1]).length;
  // Children are numbered from the start, and chance matches are not.
  const families = [...groupBy(links, ({ parent }) => parent).values()];
  const fromTheStart = families.filter((children) => children.some(({ stem }) => FIRST_CHILD_ENDING.test(stem))).length;
  return {
    parents: new Map(links.map(({ stem, parent }) => [codeOfStem.get(stem) ?? stem, codeOfStem.get(parent) ?? parent])),
    isConvincing:
      (links.length > 1 || links.some(({ stem }) => stem.startsWith("0"))) &&
      links.filter(({ isDirect }) => isDirect).length >= MOST * below &&
      fromTheStart * 2 >= families.length,
  };
}

/** Numbers that count on, from 9 to 10 or from 190 to 200, perhaps after some letters and with some left out. */
function areRunning(codes: readonly string[]): boolean {
  const step = codes.every((code) => code.endsWith("0")) ? 10 : 1;
  const numbers = new Set(codes.map((code) => Number(/\d+$/.exec(code)?.[0]) / step));
  const prefixes = new Set(codes.map((code) => code.replace(/\d+$/, "")));
  const listed = new Set(codes);
  if (prefixes.size > 1) return [...prefixes].some((prefix) => listed.has(`${prefix}9`) && listed.has(`${prefix}10`));
  const sorted = [...numbers].sort((a, b) => a - b);
  const judged = sorted.slice(0, Math.ceil(JUDGED_SHARE * sorted.length));
  const density = judged.length / (judged[judged.length - 1] - judged[0] + 1);
  const tens = sorted.filter((number) => number % 10 === 0 && number > sorted[0]);
  const carries = tens.filter((number) => numbers.has(number - 1)).length;
  const oftenCarries = carries > 0 && carries * 4 >= tens.length;
  return density >= RUNNING_DENSITY || (density >= RUNNING_DENSITY_WITH_CARRIES && oftenCarries);
}
