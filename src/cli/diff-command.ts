import { Option } from "commander";
import type { Client } from "./client.js";
import { afterOption, enumValueOf, limitOption } from "./flags.js";
import { DiffDocument, type DiffEntryFragment, type DiffKind, type DifferenceFragment } from "./generated/graphql.js";
import { cellOf, countsText, differenceRows, type Result, table, wordsOfEnum } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { isReadByLabel, program, run } from "./program.js";

interface DiffFlags extends PageFlags {
  kind?: string;
  output?: string;
}

/** For `--kind`. Importing the server's own list would slow `--help` down. */
const KIND_FLAGS: Record<DiffKind, string> = {
  ADDED: "added",
  REMOVED: "removed",
  MERGED: "merged",
  DEPRECATED: "deprecated",
  REINSTATED: "reinstated",
  RENAMED: "renamed",
  MOVED: "moved",
  TEXTS_CHANGED: "texts-changed",
  ATTRIBUTES_CHANGED: "attributes-changed",
  RELATIONS_CHANGED: "relations-changed",
  MAPPINGS_CHANGED: "mappings-changed",
  SLUG_CHANGED: "slug-changed",
  REORDERED: "reordered",
};

export function declareDiffCommand(): void {
  program
    .command("diff <graph>")
    .description("list what differs between two releases, or a release and the draft")
    .argument("<from>", "the release on the old side, or `published`")
    .argument("[to]", "the release on the new side (default: the draft)")
    .addOption(new Option("--kind <kind>", "only differences of this kind").choices(Object.values(KIND_FLAGS)))
    .addOption(limitOption())
    .addOption(afterOption())
    .addOption(
      new Option("-o, --output <file>", "save all of it as a sheet, with the old and new keys").conflicts([
        "kind",
        "limit",
        "after",
      ]),
    )
    .action((graph: string, from: string, to: string | undefined, { output, ...flags }: DiffFlags) =>
      run((client) =>
        output === undefined
          ? showDiff(client, { graph, from, to }, flags)
          : client.download(graph, { format: "diff", from, release: to }, output).then(() => undefined),
      ),
    );
}

async function showDiff(
  client: Client,
  sides: { graph: string; from: string; to?: string },
  { kind, ...page }: DiffFlags,
): Promise<Result> {
  const { diff } = await client.readGraph(DiffDocument, {
    ...sides,
    ...page,
    kind: enumValueOf(KIND_FLAGS, kind),
    byLabel: isReadByLabel(),
  });
  const { counts, entries } = diff;
  if (counts.length === 0) return { json: diff, text: "Nothing differs." };
  if (entries.totalCount === 0) return { json: diff, text: "There is no difference of that kind." };
  const rows = entries.nodes.flatMap((entry) =>
    differenceRows(
      [wordsOfEnum(entry.kind), entry.key, cellOf([entry.label ?? "(the roots)"])],
      shownDifferences(entry),
    ),
  );
  const lines = [
    countsText(counts),
    table(["change", "key", "label", "field", "before", "after"], rows),
    footerOf(entries, "difference"),
  ];
  return { json: diff, text: lines.join("\n") };
}

/** Every field differs in a concept that came or went, so one row says where. The JSON has them all. */
function shownDifferences({ kind, key, newKey, differences }: DiffEntryFragment): DifferenceFragment[] {
  if (kind === "ADDED" || kind === "REMOVED") return differences.filter(({ name }) => name === "parent");
  if (kind === "MERGED" && key && newKey) return [{ name: "key", language: null, before: [key], after: [newKey] }];
  return differences;
}
