// Where a supplier's feed has its own categories, though its graph may not know them yet.
import { headerKey } from "../sheet.js";
import { escapedLabel } from "../taxonomy/path-tree.js";
import { looksLikeCategories } from "./category-columns.js";
import { type Column, shareOf } from "./column-profiles.js";
import { type FeedRow, textAt } from "./feed.js";

const LEVEL_HEADER =
  /^(main|top|haupt|sub|unter|sous)*(category|kategorie|categorie|categoria|level|cat)(level|lvl|l)?\d?$/;
/** Columns whose values are shared more than this are alternatives, not levels. */
const MAX_SHARED = 0.2;

/** Such as "Category" and "Subcategory", from the top. Empty unless there are several. */
export function levelColumns(columns: readonly Column[]): Column[] {
  const depthOf = ({ header }: Column): number =>
    Number(/\d/.exec(header)?.[0] ?? 0) + (headerKey(header).match(/sub|unter|sous/g)?.length ?? 0);
  const levels = columns
    .filter(({ header, shares }) => LEVEL_HEADER.test(headerKey(header)) && shares.words > 0.5)
    .sort((a, b) => depthOf(a) - depthOf(b));
  const isLevel = (column: Column, index: number): boolean =>
    shareOf(column.texts, (text) => text.includes(">")) < 0.5 &&
    (index === 0 ||
      (depthOf(column) > depthOf(levels[index - 1]) &&
        shareOf(column.texts, (text) => levels[index - 1].texts.includes(text)) <= MAX_SHARED));
  return levels.length > 1 && levels.every(isLevel) ? levels : [];
}

export function pathAcross(levels: readonly Column[], row: FeedRow): string[] | undefined {
  const labels = levels.map(({ place }) => textAt(row, place)).filter(Boolean);
  return labels.length > 0 ? [labels.map(escapedLabel).join(" > ")] : undefined;
}

/** The likeliest first: words before numbers, and the supplier's before the one that it fills in for Google. */
export function likelyOwnCategories(columns: readonly Column[]): Column[] {
  const doubtOf = ({ header, shares }: Column): number =>
    2 * Number(shares.words <= 0.5) + Number(/google/i.test(header));
  return columns.filter(looksLikeCategories).sort((a, b) => doubtOf(a) - doubtOf(b) || b.meanLength - a.meanLength);
}
