// A catalogue as rows under headers, whichever format it came in. Nothing is known yet of what its columns mean.
import { headerKey } from "../sheet.js";
import type { Row } from "../delimited.js";

/** Objects whose keys are data, such as ids, would make columns without end. */
const MAX_FIELDS = 2000;

/** A list comes from a JSON array, or from repeated XML elements. */
export type Cell = string | string[];

export interface FeedRow extends Pick<Row, "line" | "errors"> {
  cells: (Cell | undefined)[];
  /** Why the row cannot be read. */
  fault?: string;
}

export interface Feed {
  format: "sheet" | "json" | "xml";
  headers: string[];
  rows: FeedRow[];
  /** The rest is about sheets. It is 0 when there is no header. */
  headerRow?: number;
  /** No header is a known one, so the row that is taken for them may be a product. */
  isHeaderGuessed?: boolean;
  sheet?: string;
  sheets?: string[];
}

/** Of a list, its first item. Empty where the row or the feed lacks the column. */
export function textAt({ cells }: FeedRow, place: number | undefined): string {
  const cell = (place === undefined ? undefined : cells[place]) ?? "";
  return (typeof cell === "string" ? cell : (cell.at(0) ?? "")).trim();
}

/** Gives each field of JSON or XML a column when it is first met. */
export class FieldColumns {
  readonly headers: string[] = [];
  readonly #byHeader = new Map<string, number>();
  readonly #byKey = new Map<string, number>();

  /** A second value for the same header makes a list. */
  put({ cells }: FeedRow, header: string, value: Cell): void {
    const place = this.#byHeader.get(header) ?? this.#placeOfNew(header);
    if (place >= MAX_FIELDS) return;
    const former = cells[place];
    if (former === undefined) cells[place] = value;
    else if (typeof former === "string") cells[place] = [former, value].flat();
    else for (const item of [value].flat()) former.push(item);
  }

  #placeOfNew(header: string): number {
    const key = headerKey(header);
    const place = this.#byKey.get(key) ?? this.headers.length;
    if (place === this.headers.length && place < MAX_FIELDS) this.headers.push(header);
    this.#byKey.set(key, place);
    this.#byHeader.set(header, place);
    return place;
  }
}
