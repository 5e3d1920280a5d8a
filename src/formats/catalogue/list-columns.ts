// The columns that hold lists: an entity's aliases, its external ids, and the entities that it is related to.
import { cleanExternalId } from "../../common/external-ids.js";
import { checkedText, cleanLabel, MAX_LENGTH } from "../../common/text.js";
import { itemsOf } from "../objects.js";
import { type EntityRecord, RELATION_HEADER, type Warnings } from "../records.js";
import type { Column } from "./column-profiles.js";
import type { FeedRow } from "./feed.js";

/** No IRI has a space, so a comma and a space can only stand between two. */
const BETWEEN_IDS = /,?\s+/;

export function listRoleOf({ header, hint }: Column): "aliases" | "externalIds" | "relation" | undefined {
  if (RELATION_HEADER.test(header)) return "relation";
  return hint?.field === "aliases" || hint?.field === "externalIds" ? hint.field : undefined;
}

/** The items that are fit to be in the list. The others are flaws. */
export function checkedItems(field: string, items: readonly string[], line: number, warnings: Warnings): string[] {
  const clean = (item: string): string => {
    if (field === "externalIds") return cleanExternalId(item);
    return field === "aliases"
      ? cleanLabel(item, "alias")
      : checkedText(item, "related entity", MAX_LENGTH.label).trim();
  };
  return items.flatMap((item) => (item.trim() ? (warnings.orFlaw(line, () => clean(item)) ?? []) : []));
}

export function listsOf(row: FeedRow, columns: readonly Column[], warnings: Warnings): EntityRecord["lists"] {
  const lists: EntityRecord["lists"] = {};
  for (const column of columns) {
    const role = listRoleOf(column);
    const field = role === "relation" || !role ? column.header : role;
    const cell = row.cells[column.place] ?? "";
    const given = typeof cell === "string" ? itemsOf(cell.trim()) : cell;
    const items = role === "externalIds" ? given.flatMap((item) => item.split(BETWEEN_IDS)) : given;
    const fit = checkedItems(field, items, row.line, warnings);
    // A cell with nothing but slips must not count as an empty list.
    const isSaid = fit.length > 0 || items.length === 0;
    lists[field] = isSaid ? [...(lists[field] ?? []), ...fit] : (lists[field] ?? null);
  }
  return lists;
}
