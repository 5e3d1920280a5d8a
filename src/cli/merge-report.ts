// The three-way merge of an import that names its source, as text.
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { MergeItemsFragment, MergeReportFragment } from "./generated/graphql.js";
import { cellOf, fieldText, table } from "./output.js";

type Item = MergeItemsFragment["items"][number];

/** A conflict has three values side by side. */
const VALUE_WIDTH = 32;

export function mergeSummary({ source, applied, kept, conflicts }: MergeReportFragment): string {
  const counts = `${applied.count} taken from upstream, ${kept.count} kept from here, ${counted(conflicts.count, "conflict")}`;
  return `Merge with the source ${quoted(source)}: ${counts}.`;
}

/** Lists what would be taken and kept, and the conflicts with the ids that decide them. */
export function mergeText(merge: MergeReportFragment): string {
  const { applied, kept, conflicts, undecided } = merge;
  const shown = (values: string[]): string => cellOf(values, VALUE_WIDTH) || "(none)";
  const head = ["key", "label", "field", "ours", "theirs"];
  const cellsOf = ({ key, label, field, language, ours, theirs }: Item): string[] => [
    key,
    shown([label]),
    fieldText(field, language),
    shown(ours),
    shown(theirs),
  ];
  const conflictCells = (item: Item): string[] => [
    item.id,
    ...cellsOf(item),
    shown(item.base),
    item.winner ?? "undecided",
  ];
  const lines = [
    mergeSummary(merge),
    ...section("Changed only upstream, so theirs is taken:", applied, head, cellsOf),
    ...section("Edited only here, so ours is kept:", kept, head, cellsOf),
    ...section("Changed on both sides:", conflicts, ["id", ...head, "was", "winner"], conflictCells),
  ];
  if (undecided > 0)
    lines.push(
      `${counted(undecided, "conflict is", "conflicts are")} undecided, so the import would be refused. ` +
        "Add --ours ID or --theirs ID for each, or --conflicts ours or --conflicts theirs for all.",
    );
  return lines.join("\n");
}

function section(
  title: string,
  { count, items }: MergeItemsFragment,
  head: string[],
  cellsOf: (item: Item) => string[],
): string[] {
  if (count === 0) return [];
  return [
    title,
    table(head, items.map(cellsOf)),
    ...(count > items.length ? [`and ${count - items.length} more`] : []),
  ];
}
