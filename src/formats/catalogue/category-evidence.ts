// What a feed itself files a product under. It need name no concept, and is evidence for classifying the product.
import { stepsOfCategory } from "../../common/category-text.js";
import { withoutEntities } from "../../common/html.js";
import { isStorable, MAX_LENGTH } from "../../common/text.js";
import { categoriesAt } from "./category-cells.js";
import { looksLikeCategories } from "./category-columns.js";
import type { Column } from "./column-profiles.js";
import type { FeedRow } from "./feed.js";

/** Such as "Supplier category", "Subcategory", "Kategorie 2" and "Department". */
const CATEGORY_HEADER = /[ck]at[eé]gor|department|product.?group|breadcrumb/i;
/** A classified sheet may be sent again, and its own answers are no evidence. */
const NOT_A_CATEGORY = /^suggestedConcept|(id|code|url|slug)$/i;
/** A comma that may stand between two paths, or in a label. */
const BETWEEN_PATHS = /(?<!\\), ?(?=[^,>]+>)/;

/** The column `concepts` is ours, and holds keys. */
export function holdsOwnCategories(column: Column): boolean {
  const { header, hint, shares } = column;
  if (hint?.isOwn || NOT_A_CATEGORY.test(header) || shares.integer + shares.other > 0.5) return false;
  return looksLikeCategories(column) || (!hint && CATEGORY_HEADER.test(header));
}

/** The row's deepest path. Where no column has a path, the columns are its levels. */
export function ownCategoryOf(row: FeedRow, columns: readonly Column[]): string | undefined {
  const depthOf = (text: string): number => stepsOfCategory(text).length;
  const deepest = (texts: string[]): string[] =>
    texts
      .filter((text) => depthOf(text) > 0)
      .sort((a, b) => depthOf(b) - depthOf(a))
      .slice(0, 1);
  const cells = columns.flatMap(({ place }) =>
    deepest((categoriesAt(row, place) ?? []).filter(fits).flatMap((item) => pathsIn(withoutEntities(item)))),
  );
  const text = cells.some((cell) => cell.includes(">")) ? deepest(cells)[0] : [...new Set(cells)].join(" > ");
  return text && fits(text) ? text : undefined;
}

function fits(text: string): boolean {
  return text.length <= MAX_LENGTH.label && isStorable(text);
}

/** WooCommerce lists a product's paths with commas, and they start at one top level. */
function pathsIn(item: string): string[] {
  const paths = item.split(BETWEEN_PATHS);
  const tops = new Set(paths.map((path) => path.split(">")[0].trim()));
  return (tops.size === 1 ? paths : [item]).map((path) => path.replaceAll("\\,", ","));
}
