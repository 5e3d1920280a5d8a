// What a sample of each column's cells looks like.
import { mean, range } from "../../common/collections.js";
import { isHtml } from "../../common/html.js";
import { type Feed, type FeedRow, textAt } from "./feed.js";
import { type Field, type Hint, hintOf } from "./header-hints.js";

const SAMPLED_ROWS = 300;

/** Values that say something about a product, but neither name nor identify it. */
const MEASURE = /^\P{L}{0,2}([A-Z]{3} )?\d+([.,]\d+)*\s?(\p{L}{1,3}|[%\p{Sc}])$|^\p{Sc}|^-?\d+[.,]\d{1,6}$/u;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?[./]\d\d?[./]\d{2,4}\b/;
const ADDRESS = /^(https?:)?\/\S|^\S+\.(jpe?g|png|gif|webp|html?|pdf)\b|^\S+@\S+$/i;
const FLAG = /^(true|false|yes|no|null)$/i;
const SETTINGS = /^\w+=/;
const INTEGER = /^\d+$/;
const CODE = /^(?=.*\d)[\w./:#+-]+$|^[\p{Ll}\d]+([-_][\p{Ll}\d]+)+$|^[A-Z]+([-_][A-Z]+)+$/u;

export type Shape = "words" | "integer" | "code" | "other";

export function shapeOf(text: string): Shape {
  if (INTEGER.test(text)) return "integer";
  if ([MEASURE, DATE, ADDRESS, FLAG, SETTINGS].some((pattern) => pattern.test(text))) return "other";
  if (CODE.test(text)) return "code";
  return /\p{L}/u.test(text) ? "words" : "other";
}

export interface Column {
  place: number;
  header: string;
  hint?: Hint;
  /** Those of the sample that are filled. */
  texts: string[];
  distinct: number;
  meanLength: number;
  /** How much of `texts` has each shape. */
  shares: Record<Shape, number>;
}

/** Spread over the file, since exports are often sorted. */
export function sampleOf(rows: readonly FeedRow[]): FeedRow[] {
  const size = Math.min(rows.length, SAMPLED_ROWS);
  return range(size).map((index) => rows[Math.floor((index * rows.length) / size)]);
}

export function shareOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}

export function profilesOf({ headers, rows }: Feed): Column[] {
  const sample = sampleOf(rows);
  return headers.map((header, place) => {
    const hint = hintOf(header);
    const filled = sample.filter((row) => textAt(row, place));
    // A column that few rows fill may have been missed.
    const shown = filled.length === 0 && hint ? sampleOf(rows.filter((row) => textAt(row, place))) : filled;
    const texts = shown.map((row) => textAt(row, place));
    const shapes = texts.map((text) => shapeOf(text.slice(0, 200)));
    const share = (shape: Shape): number => shareOf(shapes, (found) => found === shape);
    return {
      place,
      header: header.trim(),
      hint,
      texts,
      distinct: new Set(texts).size,
      meanLength: texts.length > 0 ? mean(texts.map(({ length }) => length)) : 0,
      shares: { words: share("words"), integer: share("integer"), code: share("code"), other: share("other") },
    };
  });
}

/** Those whose headers suggest the field, best first. */
export function hintedAt(field: Field, columns: readonly Column[]): Column[] {
  return columns.filter(({ hint }) => hint?.field === field).sort((a, b) => (a.hint?.rank ?? 0) - (b.hint?.rank ?? 0));
}

export function isProse({ texts, meanLength }: Column): boolean {
  return meanLength > 120 || shareOf(texts, (text) => isHtml(text) || /[.!?。]$|\n/.test(text)) >= 0.5;
}
