// The lines of a tree drawn in text: by indentation, bullets, Markdown headings, or the lines that `tree` prints.
import type { Line } from "../source-file.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";

export const TAB_WIDTH = 4;
/** Of a heading with one "#". The five lower kinds follow it, and all come before any list. */
export const TITLE_RANK = -6;

/** White space, and the branches of a drawn tree, as in "│   ├── " or "|   `-- ". */
const INDENT = /^(?:[\s│┃]|[├└┣┗][─━-]+|\|(?=\s)|[|`+\\]-{2,}(?=\s))*/;
/** A repeated bullet, as in "-- Saws" or "** Saws", goes a level deeper each time. */
const BULLET = /^(?:((?:[-–—*+]+\s+)+|-+(?=\p{L}))|[•◦▪▫‣·●○■□➢\uf0a7\uf0b7]\s*|o\t|\d{1,3}[.)]\s+)/u;
/** Such as "a)" or "iv.". */
const LETTERING = /^(?:[a-z]|[ivx]{2,5})[.)]\s+/i;
const HEADING = /^(#{1,6})\s+/;
/** Comments, code fences and rules. "#8 screws" is a label. */
const NO_ITEM = /^\s*(#(?!\d)|\/\/|<!--|```|([-=*_]\s*){3,}$|[.,;]*\s*$)/;
/** An outline saved from a spreadsheet has one filled cell in each row. */
const LONE_CELL = /^([,;]*)(?:"((?:[^"]|"")*)"|([^,;"]*))[,;]*$/;
const AFTER_BLANK_CELLS = /^[,;]+[^,;]/;
const MARKDOWN = {
  bullet: /^[-*+]\s/,
  checkbox: /^\[[ x]\]\s+/i,
  link: /\[([^[\]]+)\]\([^()\s]*\)/g,
  boldOrCode: /(\*\*|__|`)([^*_`]+)\1/g,
};

export interface OutlineItem extends Line {
  /** An item is below the nearest one above it that has a lower rank. */
  rank: number;
  indent: string;
  /** It is a heading, or has a bullet or a number. */
  isMarked: boolean;
}

export function outlineItems(lines: readonly Line[], extension: string): OutlineItem[] {
  const filled = withCellsAsIndents(
    lines.filter(({ text }) => text.trim()),
    extension,
  );
  const hasHeadings = extension === "md" || usesHeadings(filled);
  const listed = filled.filter(({ text }) => !NO_ITEM.test(text));
  const markOf = markFinder(listed.map(({ text }) => indented(text)));
  return filled.flatMap(({ line, text }) => {
    const heading = hasHeadings && HEADING.exec(text);
    if (heading) {
      const rank = TITLE_RANK + heading[1].length - 1;
      return { line, text: withoutMarkdown(text.slice(heading[0].length)), rank, indent: "", isMarked: true };
    }
    if (NO_ITEM.test(text)) return [];
    const { indent, rest } = indented(text);
    const mark = markOf(rest);
    const label = mark ? withoutMarkdown(rest.slice(mark[0].length)) : rest.trim();
    const marks = mark ? (mark.at(1)?.replaceAll(/\s/g, "").length ?? 1) : 0;
    const indentWidth = indent.replaceAll("\t", " ".repeat(TAB_WIDTH)).length;
    // The indentation decides, and the number of bullets only between lines that are indented alike.
    const rank = indentWidth * MAX_PATH_DEPTH + marks;
    return label ? { line, text: label, rank, indent, isMarked: mark !== null } : [];
  });
}

function indented(text: string): { indent: string; rest: string } {
  const indent = INDENT.exec(text)?.[0] ?? "";
  return { indent, rest: text.slice(indent.length) };
}

/** Outside Markdown, "#" mostly starts a comment. */
function usesHeadings(lines: readonly Line[]): boolean {
  const headings = lines.filter(({ text }) => HEADING.test(text));
  const levels = new Set(headings.map(({ text }) => HEADING.exec(text)?.[1]));
  return headings.length > 1 && (levels.size > 1 || lines.some(({ text }) => MARKDOWN.bullet.test(text)));
}

/** "+ sizes" and "E. coli" are labels, unless the other lines start in the same way. */
function markFinder(lines: { indent: string; rest: string }[]): (text: string) => RegExpExecArray | null {
  const anyMark = (text: string): RegExpExecArray | null => BULLET.exec(text) ?? LETTERING.exec(text);
  if (lines.every(({ rest }) => anyMark(rest))) return anyMark;
  const bulleted = lines.filter(({ rest }) => BULLET.test(rest));
  const plain = lines.filter(({ indent, rest }) => indent && !BULLET.test(rest));
  return (text) => (bulleted.length > plain.length ? BULLET.exec(text) : null);
}

function withCellsAsIndents(lines: Line[], extension: string): Line[] {
  const mayHaveCells = extension === "csv" || lines.some(({ text }) => AFTER_BLANK_CELLS.test(text));
  if (!mayHaveCells || !lines.every(({ text }) => LONE_CELL.test(text))) return lines;
  return lines.map(({ line, text }) => {
    const [, blanks = "", inQuotes, plain = ""] = (LONE_CELL.exec(text) ?? []) as (string | undefined)[];
    const cell = inQuotes?.replaceAll('""', '"') ?? plain;
    return { line, text: blanks ? "\t".repeat(blanks.length) + cell.trim() : cell };
  });
}

function withoutMarkdown(text: string): string {
  return text
    .replace(MARKDOWN.checkbox, "")
    .replaceAll(MARKDOWN.link, "$1")
    .replaceAll(MARKDOWN.boldOrCode, "$2")
    .trim();
}
