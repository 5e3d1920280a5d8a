// A cell of categories, as shops write it.
import { withoutEntities } from "../../common/html.js";
import { itemsOf, JSON_LIST } from "../objects.js";
import type { FeedRow } from "./feed.js";

/** An HTML entity or an escaped separator, neither of which divides anything, or else a separator. */
const MARK = /&(?:amp;(?=amp;|gt;|#))*#?\w+;|\\[;|]|[;|；]/g;

function asLineBreak(mark: string): string {
  if (mark.startsWith("\\")) return mark[1];
  return withoutEntities(mark) === mark ? `${mark.slice(0, -1)}\n` : mark;
}

/** Undefined where the cell is blank. Commas are left, since only the graph knows whether they are part of a label. */
export function categoriesAt(
  { cells }: FeedRow,
  place: number | undefined,
  isFromExport = false,
): string[] | undefined {
  const cell = (place === undefined ? undefined : cells[place]) ?? "";
  if (typeof cell !== "string") return cell.map((item) => item.trim()).filter(Boolean);
  const text = cell.trim();
  if (!text) return undefined;
  const items = isFromExport || JSON_LIST.test(text) ? itemsOf(text) : text.replaceAll(MARK, asLineBreak).split("\n");
  return items.map((item) => item.trim()).filter(Boolean);
}
