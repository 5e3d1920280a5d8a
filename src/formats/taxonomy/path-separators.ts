// What divides the steps of a path. A sign does so if the texts before it recur: "Garden/Hoses" is a path beside "Garden"
// or "Garden/Rakes", and "AC/DC adapters" is a label.
import { groupBy, unique } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import { setting } from "../wording.js";
import type { ReadingOptions } from "./options.js";
import { MAX_PATH_DEPTH, pathSplitter } from "./path-tree.js";
import { MOST, share } from "./sheet-cells.js";

/** With at least this share of parents listed, a list is taken to name every ancestor. */
const NEARLY_ALL = 0.75;
/** These are rare in labels, so it is enough that paths start alike. */
const CLEAR_SEPARATORS = ["->", "=>", "→", "::", ">", "/", "\\"];
/** These also divide lists and names, so the parents must be listed. Commas divide only paths of ids. */
const OTHER_SEPARATORS = ["|", "--", " - ", " – ", ":", ";", ".", ","];
export const SIGN_BETWEEN_LABELS = /\s[>›»]\s|\p{L}[>›»]\p{L}/u;

export type Splitter = (text: string) => string[];

export interface Division {
  separator: string;
  split: Splitter;
  /** The paths of several steps. */
  nested: string[][];
  /** The share of those whose parent is listed. */
  listed: number;
  /** The same, or for a clear separator, the share whose start recurs. */
  recurring: number;
}

function splitterAt(separator: string, texts: readonly string[]): Splitter {
  if (separator === ">") return pathSplitter(texts);
  // Where separators have spaces around them, a bare one is part of a label.
  const having = texts.filter((text) => text.includes(separator));
  const sign = share(having, (text) => text.includes(` ${separator} `)) > 0.5 ? ` ${separator} ` : separator;
  return (text) => text.split(sign).flatMap((step) => step.trim() || []);
}

/** Each way to divide `texts`, the likeliest first. `isListed` looks a text up among all of them, if these are a sample. */
export function divisionsOf(texts: readonly string[], isListed?: (text: string) => boolean): Division[] {
  const isSure = texts.some((text) => SIGN_BETWEEN_LABELS.test(text));
  const divisions = (isSure ? [">"] : [...CLEAR_SEPARATORS, ...OTHER_SEPARATORS]).flatMap((separator) => {
    if (separator !== ">" && !texts.some((text) => text.includes(separator))) return [];
    const split = splitterAt(separator, texts);
    const paths = unique(texts).map((text) => ({ text, path: split(text) }));
    const nested = paths.filter(({ path }) => path.length > 1);
    const known = new Set(paths.map(({ path }) => path.join("\n")));
    const byRoot = groupBy(paths, ({ path }) => path[0]);
    const listed = share(nested, ({ text, path }) => {
      if (isSure || known.has(path.slice(0, -1).join("\n"))) return true;
      const before = text.slice(0, text.lastIndexOf(path[path.length - 1])).trim();
      return [before, before.slice(0, -separator.trim().length).trim()].some((start) => isListed?.(start));
    });
    const shared = share(nested, ({ text, path }) => byRoot.get(path[0])?.length !== 1 && !text.includes("://"));
    const isClear = CLEAR_SEPARATORS.includes(separator);
    const recurs = isClear
      ? Math.max(listed, shared)
      : listed >= MOST && nested.length > 1 && separator !== ","
        ? listed
        : 0;
    const recurring = isSure ? 1 : nested.length * 3 < paths.length ? 0 : recurs;
    return nested.length > 0 ? { separator, split, nested: nested.map(({ path }) => path), listed, recurring } : [];
  });
  const rank = ({ recurring, separator }: Division): number =>
    recurring > 0.5 ? 1 + Number(CLEAR_SEPARATORS.includes(separator)) : recurring;
  return divisions.sort((a, b) => rank(b) - rank(a));
}

/** For all the texts of a path list or a path column. Where the separator is a guess, a warning says so. */
export function splitterOf(
  texts: readonly string[],
  chosen: ReadingOptions["pathSeparator"],
  warnings: Warnings,
): Splitter {
  const isSigned = texts.some((text) => SIGN_BETWEEN_LABELS.test(text));
  if (chosen || isSigned) return splitterAt(chosen ?? ">", texts);
  const best = divisionsOf(texts).at(0);
  if (!best || best.separator === ">") return pathSplitter(texts);
  const { separator, split, nested, listed, recurring } = best;
  const note = (message: string): void => warnings.note(undefined, message);
  const example = quoted(texts.find((text) => split(text).length > 1) ?? "");
  if (recurring <= 0.5 && !texts.every((text) => !text || text.startsWith(separator))) {
    if (separator === "/" && nested.length * 2 > texts.length)
      note(`${example} is read as one label. If it is a path, import with ${setting("pathSeparator", "/")}.`);
    return pathSplitter(texts);
  }
  note(`${example} is read as a path. If it is one label, import with ${setting("pathSeparator", ">")}.`);
  if (listed < NEARLY_ALL || listed === 1) return split;

  const known = new Set(texts.map((text) => split(text).join("\n")));
  const byRoot = groupBy(nested, ([root]) => root);
  const splitAtListed: Splitter = (text) => {
    const parts = split(text);
    if (parts.length > MAX_PATH_DEPTH) return parts;
    const path = parts.slice(0, 1);
    for (let end = 1; end < parts.length; end++) {
      if (known.has(parts.slice(0, end).join("\n")) || (end === 1 && byRoot.get(parts[0])?.length !== 1))
        path.push(parts[end]);
      else path[path.length - 1] += (text.includes(` ${separator} `) ? ` ${separator} ` : separator) + parts[end];
    }
    return path;
  };
  const joined = texts.find((text) => splitAtListed(text).length < split(text).length);
  if (joined)
    note(
      `${quoted(joined)} is read as ${quoted(splitAtListed(joined).join(" > "))}, since the list names every other parent.` +
        (separator === "/" ? ` With ${setting("pathSeparator", "/")}, each slash divides it.` : ""),
    );
  return splitAtListed;
}
