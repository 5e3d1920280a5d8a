// The first step of reading a taxonomy's sheet: decide on its header and the role of each column.
import { range } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import type { Warnings } from "../records.js";
import {
  cellAt,
  checkHeader,
  findHeader,
  likeliestHeader,
  noHeader,
  rowsBelow,
  type Table,
  widthOf,
} from "../sheet.js";
import { optionName, setting } from "../wording.js";
import { spellRole } from "./column-roles.js";
import type { HeadedRole, ReadingOptions } from "./options.js";
import { type Reading, ReadingRefusal } from "./reading.js";
import { share } from "./sheet-cells.js";
import { recogniseColumns, SheetColumns, taxonomyLayout } from "./sheet-columns.js";
import { LOOSE_ID, PLAIN_ID } from "./sheet-headers.js";

const SAMPLE_ROWS = 5000;

/** Of the headers that end in "code", these say that it is the concept's own. */
const OWN_CODE = /^(category|concept|term|class)?code$/;
/** The share of rows that may repeat a key. A true key may have the odd duplicate, which gets a warning of its own. */
const TOLERATED_REPEATS = { clearHeader: 0.3, looseHeader: 0.05, looseHeaderBesidePaths: 0 };

export interface SheetHead {
  header?: Row;
  columns: SheetColumns;
  /** The first rows of data. */
  sample: Row[];
}

/** A refusal carries the columns, for the user to correct. */
export function readHead(table: Table, options: ReadingOptions, warnings: Warnings): SheetHead {
  const { header, isRecognised } = headerOf(table, options);
  const sample = rowsBelow(header, table.start.slice(0, SAMPLE_ROWS));
  const headers = header?.cells ?? range(Math.max(0, ...sample.map(widthOf))).map(() => "");
  const columns = withDistinctKeys(headers, options, sample, warnings);
  const head = { header, sample, columns: columns ?? new SheetColumns(headers) };
  const fault = columns ? faultOfChosen(columns, options) : noHeader(taxonomyLayout(options)).message;
  if (fault) throw new ReadingRefusal(new Refusal("INVALID", fault), readingOf(table, head));
  if (header && !isRecognised)
    warnings.note(
      header.line,
      `This row is read as the header. If it is data, import with ${setting("headerRow", "0")}.`,
    );
  return head;
}

/** A row with known headers, or else the first full row, unless that is like the rows below it. */
function headerOf(table: Table, options: ReadingOptions): { header?: Row; isRecognised?: boolean } {
  const layout = taxonomyLayout(options);
  const known = findHeader(table, layout);
  if (options.headerRow !== undefined) return { header: known, isRecognised: true };
  const first = likeliestHeader(table);
  const isData = (row: Row): boolean => isLikeData(row, rowsBelow(row, table.start));
  // One known word may be a title such as "Categories", or a concept that is called "Name".
  const isWeak = known && layout.findColumns(known.cells).size === 1;
  const isTitle = known && share(table.start, (row) => widthOf(row) > widthOf(known)) > 0.5 && widthOf(known) === 1;
  const isBelowHeader = known && first && first.line < known.line && !isData(first);
  if (known && !(isWeak && (isTitle || isBelowHeader))) return { header: known, isRecognised: true };
  if (!first || options.columns !== undefined || !isData(first)) return { header: first };
  // A title, or a header with blank cells, may stand above the first full row.
  const above = table.start.filter(({ line }) => line < first.line).find((row) => !isData(row));
  if (!above || table.start.some((row) => row.line < above.line && isData(row))) return {};
  const width = Math.max(...table.start.slice(0, SAMPLE_ROWS).map(widthOf));
  return {
    header: { ...above, cells: range(width).map((place) => (widthOf(above) > 1 && above.cells.at(place)) || "") },
  };
}

/** No header is a number or a path, or comes again below. */
export function isLikeData({ cells }: Row, below: Row[]): boolean {
  const own = new Set(cells.map((cell) => cell.trim()).filter(Boolean));
  if ([...own].some((cell) => /^[\d.-]+$|\s>\s|:\/\//.test(cell))) return true;
  return below.some((row) => row.cells.some((cell) => own.has(cell.split(/[>/]/)[0].trim())));
}

function faultOfChosen(columns: SheetColumns, { headedRoles }: ReadingOptions): string | undefined {
  const width = columns.headers.length;
  const last = Math.max(...[...columns.roles].map(([place, { role }]) => (role === "ignored" ? 0 : place + 1)));
  if (last > width) return `The choice of roles names column ${last}, but the sheet has ${width}.`;
  const repeated = (["id", "path", "depth"] as const).find((role) => columns.placesOf(role).length > 1);
  if (repeated) return `The choice of roles gives the role ${repeated} to several columns.`;
  if (columns.chosen.size > 0 && !columns.isEnough && columns.roles.size >= width)
    return "The choice of roles needs a label, a path or levels, or an id and something to say about it.";
  // Every concept would get another key.
  const formerIds = headedRoles?.find(({ role }) => role === "id");
  if (formerIds && !columns.has("id"))
    return `The source had its ids in the column ${quoted(formerIds.header)}, which this file lacks. Name the column of ids with ${optionName("idRole")}.`;
}

/** Recognises the columns again without each would-be key whose values repeat. */
function withDistinctKeys(
  headers: string[],
  options: ReadingOptions,
  sample: Row[],
  warnings: Warnings,
): SheetColumns | undefined {
  const refused: number[] = [];
  for (;;) {
    const columns = recogniseColumns(headers, options, sample, refused);
    const place = columns?.placesOf("id").at(0);
    if (!columns || place === undefined || columns.chosen.has(place) || options.idColumn) return columns;
    const objection = objectionToKey(columns, place, sample);
    if (!objection) return columns;
    warnings.note(
      undefined,
      `The column ${quoted(headers[place])} is not the key, because ${objection}. To make it so, name it with ${optionName("idRole")}.`,
    );
    refused.push(place);
  }
}

/** Why the column at `place` cannot hold the keys. Undefined if it can. */
function objectionToKey(columns: SheetColumns, place: number, sample: Row[]): string | undefined {
  const isLoose = LOOSE_ID.test(columns.keys[place]) && !OWN_CODE.test(columns.keys[place]);
  const hasPaths = columns.has("level", "path");
  if (isLoose && columns.has("levelId") && !columns.has("label")) return "the levels have ids of their own";
  const keys = new Set(sample.map((row) => cellAt(row, place)));
  const parents = sample.flatMap((row) => columns.placesOf("parent").map((parent) => cellAt(row, parent)));
  if (parents.some((parent) => parent && keys.has(parent))) return undefined;
  if (PLAIN_ID.test(columns.keys[place]) && (!hasPaths || columns.has("parent"))) return undefined;

  const repeats = repeatedKeys(columns, place, sample);
  const toleratedIfLoose = hasPaths ? TOLERATED_REPEATS.looseHeaderBesidePaths : TOLERATED_REPEATS.looseHeader;
  const tolerated = isLoose ? toleratedIfLoose : TOLERATED_REPEATS.clearHeader;
  if (repeats.length > tolerated * sample.length && (isLoose || hasPaths || repeats.length > 1))
    return `values such as ${quoted(repeats[0])} repeat`;
  return isLoose && !hasPaths && columns.isLabelled && keys.has("") ? "some rows have no value in it" : undefined;
}

/** A key comes again on each row of its concept, so only a value that stands beside different labels counts as repeating. */
function repeatedKeys(columns: SheetColumns, place: number, sample: Row[]): string[] {
  const labelPlaces = [...columns.placesOf("label"), ...columns.placesOf("level").toReversed()];
  const pathPlace = columns.placesOf("path").at(0);
  const labelOf = (row: Row): string | undefined => {
    const label = labelPlaces.map((labelPlace) => cellAt(row, labelPlace)).find(Boolean);
    const path = cellAt(row, pathPlace).split(/[>›»/]/);
    return label ?? path.at(-1)?.trim();
  };
  const firstLabels = new Map<string, string>();
  const repeats: string[] = [];
  for (const row of sample) {
    const key = cellAt(row, place);
    const label = labelOf(row);
    if (!key || !label) continue;
    if (!firstLabels.has(key)) firstLabels.set(key, label);
    else if (firstLabels.get(key) !== label) repeats.push(key);
  }
  return repeats;
}

/** The places of the columns that are read, after a warning about the others. */
export function placesToRead({ header, columns }: SheetHead, warnings: Warnings): Set<number> {
  const places = new Set([...columns.roles.keys()].filter((place) => columns.roleAt(place) !== "ignored"));
  // What the user chose to ignore needs no warning.
  const cells = columns.headers.map((cell, place) => (columns.chosen.has(place) ? "" : cell));
  const unread = range(cells.length).filter((place) => !places.has(place) && !columns.chosen.has(place));
  if (header) checkHeader({ line: header.line, cells }, places, warnings);
  else if (unread.length > 0)
    warnings.note(undefined, `These columns are not kept: ${unread.map((place) => place + 1).join(", ")}.`);
  return places;
}

export function chosenRolesOf({ keys, roles, chosen, named }: SheetColumns): HeadedRole[] {
  return keys.flatMap((header, place) => {
    const column = roles.get(place);
    return header && column && (chosen.has(place) || named.has(place)) ? { header, role: spellRole(column) } : [];
  });
}

export function readingOf({ sheet, sheets }: Table, { header, columns, sample }: SheetHead): Reading {
  const width = Math.max(header ? widthOf(header) : 0, ...sample.map(widthOf));
  return {
    format: "sheet",
    ...(sheets && { sheet, sheets }),
    headerRow: header?.line ?? 0,
    columns: columns.headers
      .slice(0, width)
      .map((text, index) => ({ index, header: text.trim(), ...(columns.roles.get(index) ?? { role: "ignored" }) })),
  };
}
