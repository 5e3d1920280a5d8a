// Whether the slashes in a list divide paths, as in "Garden/Hoses", or belong to labels, as in "AC/DC adapters".
import { groupBy } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import { setting } from "../wording.js";
import type { ReadingOptions } from "./options.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";

/** With at least this share of parents listed, a list is taken to name every ancestor. */
const NEARLY_ALL = 0.75;
const OTHER_SEPARATOR_OR_URL = /\s[>›»]\s|\p{L}[>›»]\p{L}|:\/\//u;
const SPACED_SLASH = /\s\/\s/;

/**
 * Splits the texts of a path list or a path column at their slashes. Undefined when they are no separators: some text has a
 * `>`, or the parts before the slashes are neither entries of their own nor shared by most entries.
 */
export function slashSplitter(
  texts: readonly string[],
  chosen: ReadingOptions["pathSeparator"],
  warnings: Warnings,
): ((text: string) => string[]) | undefined {
  if (chosen === ">" || (!chosen && texts.some((text) => OTHER_SEPARATOR_OR_URL.test(text)))) return undefined;
  // Where separators have spaces around them, a bare slash is part of a label.
  const isSpaced =
    texts.filter((text) => SPACED_SLASH.test(text)).length * 2 > texts.filter((text) => text.includes("/")).length;
  const split = (text: string): string[] =>
    text
      .split(isSpaced ? SPACED_SLASH : "/")
      .map((label) => label.trim())
      .filter(Boolean);
  if (chosen) return split;

  const paths = texts.map(split).filter((path) => path.length > 0);
  const nested = paths.filter((path) => path.length > 1);
  if (nested.length === 0) return undefined;
  const listed = new Set(paths.map((path) => path.join("/")));
  const byRoot = groupBy(nested, ([root]) => root);
  const isSharedRoot = (root: string): boolean => (byRoot.get(root)?.length ?? 0) > 1;
  const underListed = nested.filter((path) => listed.has(path.slice(0, -1).join("/"))).length;
  const underShared = nested.filter(([root]) => listed.has(root) || isSharedRoot(root)).length;
  const areRooted = texts.every((text) => !text || text.startsWith("/"));
  const slash = isSpaced ? " / " : "/";
  const example = quoted(nested[0].join(slash));
  if (!areRooted && (underShared * 2 <= nested.length || underShared * 3 < paths.length)) {
    if (nested.length * 2 > paths.length)
      warnings.note(
        undefined,
        `${example} is read as one label. If it is a path, import with ${setting("pathSeparator", "/")}.`,
      );
    return undefined;
  }
  warnings.note(
    undefined,
    `${example} is read as a path. If it is one label, import with ${setting("pathSeparator", ">")}.`,
  );
  if (underListed < NEARLY_ALL * nested.length) return split;

  const splitAtListed = (text: string): string[] => {
    const parts = split(text);
    if (parts.length > MAX_PATH_DEPTH) return parts;
    const path = parts.slice(0, 1);
    for (let end = 1; end < parts.length; end++) {
      if (listed.has(parts.slice(0, end).join("/")) || (end === 1 && isSharedRoot(parts[0]))) path.push(parts[end]);
      else path[path.length - 1] += slash + parts[end];
    }
    return path;
  };
  const joined = texts.find((text) => splitAtListed(text).length < split(text).length);
  if (joined) {
    const reading = `${quoted(joined)} is read as ${quoted(splitAtListed(joined).join(" > "))}`;
    warnings.note(
      undefined,
      `${reading}, since the list names every other parent. With ${setting("pathSeparator", "/")}, each slash divides it.`,
    );
  }
  return splitAtListed;
}
