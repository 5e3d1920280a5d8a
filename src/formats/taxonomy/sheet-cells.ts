// What the cells of a sheet show about its columns. A sample is judged, but values are looked up in whole columns.
import { memoised, range } from "../../common/collections.js";
import type { Row } from "../delimited.js";
import { cellAt } from "../sheet.js";
import type { SheetColumns } from "./sheet-columns.js";

const SAMPLE_ROWS = 500;
/** Every pair of columns is tried, so those past this many are known by their headers only. */
const MAX_TRIED_COLUMNS = 60;
/** The share of values that must fit a role. Real files have a few that do not. */
export const MOST = 0.8;
/** An IRI, one word with a digit in it, or a few capitals. */
export const CODE = /^(https?:\/\/\S+|urn:\S+|[!-~]*\d[!-~]*|[A-Z]{1,3})$/;
/** What databases and spreadsheets write where there is no parent. */
export const NO_PARENT = /^(null|none|nan|n\/a|false|-|(0|-1)(\.0+)?|\\N)$/i;
const SENTENCE = /[.!?。]$|^.{80}|(\S\s+\S+){7}/;
const SLUG = /^[a-z_/-]+$/;

export const share = <T>(items: readonly T[], fits: (item: T) => boolean): number =>
  items.filter(fits).length / (items.length || 1);

/** A reference may differ from what it names in case, or be 12.0 for 12. */
const spelling = (text: string): string => (text.endsWith(".0") ? text.slice(0, -2) : text).toLowerCase();

export class SheetCells {
  /** Spread over the whole sheet, since the start of a sorted one is unlike the rest. */
  readonly sample: Row[];
  /** Of the columns that are not empty. */
  readonly places: number[];

  constructor(
    readonly rows: Row[],
    readonly columns: SheetColumns,
  ) {
    const count = Math.min(rows.length, SAMPLE_ROWS);
    this.sample = range(count).map((index) => rows[Math.floor((index * rows.length) / count)]);
    this.places = range(Math.min(columns.headers.length, MAX_TRIED_COLUMNS)).filter(
      (place) => this.values(place).length > 0,
    );
  }

  /** Those of the sample that are not blank. */
  readonly values = memoised((place: number) => this.sample.map((row) => cellAt(row, place)).filter(Boolean));
  readonly distinct = memoised((place: number) => new Set(this.values(place)).size);
  readonly holdsCodes = memoised((place: number) => share(this.values(place), (value) => CODE.test(value)) > 0.5);
  readonly #index = memoised((place: number) => {
    const index = new Map<string, Row>();
    for (const row of this.rows) index.set(spelling(cellAt(row, place)), row);
    return index;
  });

  /** How much the values are like names, as opposed to codes, sentences or slugs: from 0 to 1. */
  readonly likeNames = memoised((place: number) => {
    const values = this.values(place);
    const names = share(values, (value) => /\p{L}/u.test(value) && !CODE.test(value) && !SENTENCE.test(value));
    return names * (1 - share(values, (value) => SLUG.test(value)) / 4);
  });

  /** Sorts levels from the top down: a higher one is filled on more rows, or has fewer values. */
  readonly breadth = (a: number, b: number): number =>
    this.values(b).length - this.values(a).length || this.distinct(a) - this.distinct(b);

  rowWith(place: number, value: string): Row | undefined {
    return value ? this.#index(place).get(spelling(value)) : undefined;
  }

  /** Filled, and different on this share of the rows. A concept with several parents may have a row for each. */
  tellsApart(place: number, least = 0.5): boolean {
    return this.values(place).length >= MOST * this.sample.length && this.distinct(place) >= least * this.sample.length;
  }

  /** Whether most rows have the same values at `places` as another row. */
  repeatsAt(places: number[]): boolean {
    const lines = this.rows.slice(0, SAMPLE_ROWS).map((row) => places.map((place) => cellAt(row, place)).join("\n"));
    return new Set(lines).size < MOST * lines.length;
  }
}
