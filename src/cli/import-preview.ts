// A dry run's reading and preview, as text.
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { spellRole } from "../formats/taxonomy/column-roles.js";
import type { ImportPreviewFragment, ReadingFragment } from "./generated/graphql.js";
import { shellWord, table } from "./output.js";

const CHANGES = ["created", "changed", "moved", "removed"] as const;

export function readingText(
  { format, encoding, sheet, sheets, headerRow, hierarchy, columns }: ReadingFragment,
  isCatalogue: boolean,
): string {
  const choices = [
    `format ${format}`,
    encoding && `encoding ${encoding}`,
    sheet && `sheet ${quoted(sheet)} (of ${(sheets ?? [sheet]).map(quoted).join(", ")})`,
    headerRow === 0 ? "no header row" : headerRow && `header row ${headerRow}`,
    hierarchy && `hierarchy ${hierarchy}`,
  ];
  const summary = `Read with ${choices.filter(Boolean).join(", ")}.`;
  if (!columns?.length) return summary;
  const rows = columns.map((column) => [column.index + 1, column.header, spellRole(column)]);
  const hint = isCatalogue
    ? "To correct the roles, use --id-column, --label-column, --definition-column or --concept-column."
    : `To correct the roles, edit this flag: --columns ${shellWord(columns.map(spellRole).join())}`;
  return [summary, table(["column", "header", "role"], rows), hint].join("\n");
}

export function previewText(preview: ImportPreviewFragment): string {
  const lines = [`A sample of the tree, which has ${counted(preview.rootCount, "concept")} at the top:`];
  for (const { label, depth, childCount } of preview.tree)
    lines.push(
      `${"  ".repeat(depth + 1)}${label}${childCount ? ` (${counted(childCount, "child", "children")})` : ""}`,
    );
  lines.push("");
  for (const change of CHANGES) {
    const { count, examples } = preview[change];
    lines.push(`${counted(count, "concept")} would be ${change}${count > 0 ? ":" : "."}`);
    for (const { key, label, description } of examples)
      lines.push(`  ${quoted(label)}${key === label ? "" : ` (${quoted(key)})`}: ${description}`);
    if (count > examples.length) lines.push(`  and ${count - examples.length} more`);
  }
  return lines.join("\n");
}
