import Table from "cli-table3";
import type { DifferenceFragment } from "./generated/graphql.js";

const CELL_WIDTH = 60;
const CONTROL_BUT_NEWLINE = /(?!\n)\p{Cc}/gu;
/** As many whole words as fit in a cell, and the space after them. */
const LINE_OF_WORDS = new RegExp(`(.{1,${CELL_WIDTH}})(?: |$)`, "g");
const SAFE_IN_A_SHELL = /^[\w@:,./+-]+$/;

type Cell = string | number | null | undefined;

/** What a command found: as JSON for programs, and as text for people. */
export interface Result {
  json: unknown;
  text: string;
  /** Some of what was asked for was refused. The result is printed all the same. */
  isRefused?: boolean;
}

/** A label must not be able to move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replaceAll(CONTROL_BUT_NEWLINE, "�");
}

export function table(head: string[], rows: Cell[][]): string {
  const drawn = new Table({ head, style: { head: [], border: [], compact: true } });
  const shown = (cell: Cell): string =>
    typeof cell === "number" && !Number.isInteger(cell) ? cell.toFixed(3) : printable(String(cell ?? ""));
  drawn.push(...rows.map((row) => row.map(shown)));
  return drawn.toString();
}

export function figuresTable(figures: Record<string, number | null>): string {
  return table(
    ["figure", "value"],
    Object.entries(figures).filter(([, value]) => value !== null),
  );
}

/** Long values are cut to fit a terminal. They are whole in the JSON. */
export function cellOf(values: string[], width = CELL_WIDTH): string {
  return values.map((value) => (value.length > width ? `${value.slice(0, width - 1)}…` : value)).join("\n");
}

/** Breaks a sentence between its words, for a cell that must be read whole. */
export function wrapped(sentence: string): string {
  return sentence.replaceAll(LINE_OF_WORDS, "$1\n").trimEnd();
}

export function fieldText(name: string, language?: string | null): string {
  return language ? `${name} (${language})` : name;
}

/** A row for each field, with its values before and after. Only the first row has the cells that say whose they are. */
export function differenceRows(subject: Cell[], differences: readonly DifferenceFragment[]): Cell[][] {
  const [first = ["", "", ""], ...rest] = differences.map(({ name, language, before, after }) => [
    fieldText(name, language),
    cellOf(before),
    cellOf(after),
  ]);
  return [[...subject, ...first], ...rest.map((cells) => [...subject.map(() => ""), ...cells])];
}

/** `SCOPE_NOTE` is "scope note". */
export function wordsOfEnum(value: string): string {
  return value.toLowerCase().replaceAll("_", " ");
}

/** Such as "By kind: added 2, moved 1." */
export function countsText(counts: readonly { kind: string; count: number }[]): string {
  return `By kind: ${counts.map(({ kind, count }) => `${wordsOfEnum(kind)} ${count}`).join(", ")}.`;
}

/** A user's text in a command that is printed to be copied, which a shell must take as one word and not run. */
export function shellWord(text: string): string {
  return SAFE_IN_A_SHELL.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
