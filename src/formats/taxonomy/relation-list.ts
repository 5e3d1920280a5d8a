// The lists with no header that publishers ship beside their RDF: ids and labels, children and parents, or tree numbers.
import { parse } from "csv-parse/sync";
import { unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { refusalAt, type Warnings } from "../records.js";
import { cellAt } from "../sheet.js";
import { type Line, type SourceFile, splitLines } from "../source-file.js";
import { setting } from "../wording.js";
import { CODE_THEN_LABEL, codeTree } from "./code-parents.js";
import { parseRole, type Role } from "./column-roles.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";
import { SIGN_BETWEEN_LABELS } from "./path-separators.js";
import { type Coverage, type Reading, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { type Guess, guessRoles, MAX_TITLE_LINES } from "./relation-columns.js";
import { SheetColumns } from "./sheet-columns.js";
import { SheetConcepts } from "./sheet-concepts.js";
import { readByParents } from "./sheet-parents.js";
import { isLikeData } from "./sheet-reading.js";
import { readByCodes } from "./sheet-rows.js";

const SEPARATORS = ["\t", ";", ",", "|", " "];
const SAMPLE_LINES = 300;
/** Headers that do not say which column holds what, or that sheets do not go by. */
const VAGUE_HEADER =
  /^\??(source|target|from|to|subject|predicate|object|relation|s|p|o|term|hyponym|hypernym|(sub|super)class)$/i;
/** Blank, a comment, or a code fence. */
const NO_CONTENT = /^[\s,;]*$|^\s*(#|```)/;
/** A cell in quotes that has no language after it. */
const QUOTED_CELL = /(^|[\t;,|])"(?!.*"@)/;
const UNCLOSED_QUOTE = /^"[^"]*$/;
const BRACKETED_IRI = /^<(\S+)>$/;
const LAST_SEGMENT = /\.?[^.]*\.?$/;
/** A head of more characters than this may be only the start of its file, and so end within a line. */
const LONG_HEAD = 10_000;

const isContent = ({ text }: Line): boolean => !NO_CONTENT.test(text);

function cellsOf(text: string, separator: string): string[] {
  if (separator === " ") return CODE_THEN_LABEL.exec(text)?.slice(1) ?? [text];
  const cells = QUOTED_CELL.test(text)
    ? parse(text, { delimiter: separator, relax_quotes: true, skip_records_with_error: true }).at(0)
    : undefined;
  const values = (cells ?? text.split(separator)).map((cell) => cell.trim().replace(BRACKETED_IRI, "$1"));
  return values.slice(0, values.findLastIndex(Boolean) + 1);
}

/** Leaves out a vague header, and the lines of a title: those at the top with one cell that no row refers to. */
function bodyOf(rows: Row[]): Row[] {
  const isNamed = (cell: string): boolean => rows.some(({ cells }) => cells.length > 1 && cells.includes(cell));
  const start = rows.slice(0, MAX_TITLE_LINES + 1).findIndex(({ cells }) => cells.length > 1 || isNamed(cells[0]));
  const body = rows.slice(Math.max(start, 0));
  return body.at(0)?.cells.every((cell) => VAGUE_HEADER.test(cell)) ? body.slice(1) : body;
}

/** A first row that has nothing to do with the others is a header, though its words are not known. */
function startsWithHeader([first, ...rest]: Row[], { roles }: Guess, extension: string): boolean {
  if (rest.length < 3 || first.cells.length < roles.length || isLikeData(first, rest)) return false;
  const shape = ({ cells }: Row): string =>
    (cells.at(roles.indexOf("id")) ?? "").replaceAll(/\p{L}+/gu, "a").replaceAll(/\d+/g, "9");
  if (roles.includes("id")) return rest.every((row) => shape(row) !== shape(first)) || roles.includes("parent");
  return extension === "csv" || rest.some((row) => !row.cells.at(roles.indexOf("parent")));
}

/** The separator, and what the values show under it. */
function layoutOf({ head, extension }: SourceFile): { separator: string; guess: Guess } | undefined {
  const all = head.split(/\r\n|\n|\r/, SAMPLE_LINES).map((text, line) => ({ line, text }));
  const lines = (head.length > LONG_HEAD ? all.slice(0, -1) : all).filter(isContent);
  if (lines.filter(({ text }) => SIGN_BETWEEN_LABELS.test(text)).length * 4 > lines.length) return undefined;
  for (const separator of SEPARATORS) {
    if (lines.filter(({ text }) => text.trim().includes(separator)).length * 2 <= lines.length) continue;
    const rows = bodyOf(lines.map(({ line, text }) => ({ line, cells: cellsOf(text, separator) })));
    const guess = guessRoles(rows.map(({ cells }) => cells));
    if (!guess || (separator !== " " && startsWithHeader(rows, guess, extension))) continue;
    // In plain text, "Apples, green" is one label.
    const dividesCells = separator !== " " && ["csv", "tsv"].includes(extension);
    if (guess.isCoded || separator === "\t" || (dividesCells && !guess.isUndecided)) return { separator, guess };
  }
  return undefined;
}

export function isRelationList(file: SourceFile): boolean {
  return layoutOf(file) !== undefined;
}

export async function readRelationList(
  file: SourceFile,
  records: ConceptRecords,
  options: ReadingOptions,
): Promise<TaxonomyFile> {
  const layout = layoutOf(file);
  if (!layout)
    throw new Refusal("INVALID", "The values do not show what the columns hold. Give the file a header row.");
  const all: Row[] = [];
  for await (const { line, text } of splitLines(file.text())) {
    if (!isContent({ line, text })) continue;
    const cells = cellsOf(text, layout.separator);
    if (cells.some((cell) => UNCLOSED_QUOTE.test(cell)))
      throw refusalAt(line, "A quote opens here and does not close on this line. Give such a file a header row.");
    all.push({ line, cells });
  }
  const rows = bodyOf(all);
  if (rows.length < all.length)
    records.warnings.note(all[0].line, `${quoted(all[0].cells.join(" "))} is read as a heading, not as a concept.`);
  // The start of a sorted file may be unlike the whole.
  const guess = guessRoles(rows.map(({ cells }) => cells)) ?? layout.guess;
  const chosen = options.columns?.split(",").map(parseRole) ?? [];
  const roles = guess.roles.map((role, index) => chosen.at(index)?.role ?? role);
  const isCoded = guess.isCoded === true && roles.includes("id") && options.hierarchy !== "none";
  const hierarchy = roles.includes("parent") ? "parents" : isCoded ? "codes" : "none";
  const columns = roles.map((role, index) => ({ role, index, header: "" }));
  const reading: Reading = { format: "relations", headerRow: 0, hierarchy, columns };

  if (options.columns === undefined) {
    if (guess.isUndecided) throw new ReadingRefusal(undecided(guess, rows[0]), reading);
    explain(guess, rows[0], records.warnings);
  }
  const sound = rows.filter(({ line, cells }) => {
    const problem = `The row has ${cells.length} cells, and the rows above it ${roles.length}.`;
    if (cells.length > roles.length) records.warnings.loseRow(line, problem);
    return cells.length <= roles.length;
  });
  const sheetColumns = new SheetColumns(roles.map(() => ""));
  // With `identity=label`, a label that has several tree numbers is one concept with several parents.
  const areNotations = hierarchy === "codes" && options.identity === "label";
  roles.forEach((role, place) =>
    sheetColumns.roles.set(place, { role: areNotations && role === "id" ? "notation" : role }),
  );
  const concepts = new SheetConcepts(sound, sheetColumns, records, options);
  if (hierarchy === "codes") readTreeNumbers(concepts, roles.indexOf("id"));
  else readByParents(concepts);
  const parents = hierarchy === "none" ? "none" : "stated";
  return { records: records.all, reading, coverage: { parents, textSlots: textSlotsOf(records) } };
}

/** A list speaks only of the texts that it has, so that `prune` with a list of id pairs removes no labels. */
function textSlotsOf(records: ConceptRecords): Coverage["textSlots"] {
  const slots = records.all.flatMap(({ texts }) => texts.map(({ kind, language }) => ({ kind, language })));
  return [...new Map(slots.map((slot) => [`${slot.kind}@${slot.language ?? ""}`, slot])).values()];
}

/** The same columns, with the child's and the parent's exchanged. */
function reversed(roles: Role[]): Role[] {
  const child = roles.includes("label") ? "label" : "id";
  return roles.map((role) => (role === "parent" ? child : role === child ? "parent" : role));
}

function undecided({ roles }: Guess, { line, cells }: Row): Refusal {
  const parentUnder = (reading: Role[]): string => quoted(cells.at(reading.indexOf("parent")) ?? "");
  const parent = parentUnder(roles);
  const child = parentUnder(reversed(roles));
  return refusalAt(
    line,
    `Neither a header nor the values show which column holds the parents. Import with ${setting("columns", ...roles)} ` +
      `to put ${child} under ${parent}, or with ${setting("columns", ...reversed(roles))} for the reverse. Or add a header such as child,parent.`,
  );
}

function explain({ roles, reason, isCoded }: Guess, { line }: Row, warnings: Warnings): void {
  const sentences = [
    `No header says what the columns hold, so they are read as ${roles.join(", ")}, from this line on.`,
  ];
  if (isCoded)
    sentences.push(`The parents come from the codes. With ${setting("format", "paths")}, each whole line is a label.`);
  if (reason) sentences.push(`Column ${roles.indexOf("parent") + 1} holds the parents, because ${reason}.`);
  if (reason && !(roles.includes("id") && roles.includes("label")))
    sentences.push(`For the reverse, import with ${setting("columns", ...reversed(roles))}.`);
  warnings.note(line, sentences.join(" "));
}

function readTreeNumbers(concepts: SheetConcepts, place: number): void {
  const { rows, records } = concepts;
  const { parents, isConvincing } = codeTree(unique(rows.map((row) => cellAt(row, place))));
  readByCodes(concepts, place, (code) => (isConvincing && parents.get(code)) || code.replace(LAST_SEGMENT, ""));
  if (new Set(rows.map((row) => concepts.label(row))).size < records.all.length)
    records.warnings.note(
      undefined,
      `Some labels have several ids, and so several concepts. With ${setting("identity", "label")}, each is one.`,
    );
}
