// Reading a graph's history, and taking a change back.
import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { afterOption, limitOption, wholeNumber } from "./flags.js";
import {
  type ChangeWithEffectsFragment,
  ChangesDocument,
  OneChangeDocument,
  type PastChangeFragment,
  UndoChangeDocument,
} from "./generated/graphql.js";
import { cellOf, differenceRows, type Result, table, wordsOfEnum } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";

interface HistoryFlags extends PageFlags {
  search?: string;
}

export function declareHistoryCommands(): void {
  program
    .command("history <graph>")
    .description("list a graph's changes, newest first, or show what one of them touched")
    .argument("[revision]", "the change to show, before and after", wholeNumber)
    .option(
      "--search <text>",
      "only changes whose summary, author or key has this text, or that touched what has or had this name",
    )
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, revision: number | undefined, flags: HistoryFlags) =>
      run((client) =>
        revision === undefined ? listChanges(client, graph, flags) : showChange(client, graph, revision, flags),
      ),
    );

  program
    .command("undo <graph>")
    .description("take a whole change back, as a new change")
    .argument("<revision>", "as `history` lists it", wholeNumber)
    .action((graph: string, revision: number) => run((client) => undoRevision(client, graph, revision)));
}

async function readChange(
  client: Client,
  graph: string,
  revision: number,
  flags: HistoryFlags,
): Promise<ChangeWithEffectsFragment> {
  const { change } = await client.readGraph(OneChangeDocument, { graph, revision, ...flags });
  if (!change) throw new Refusal("NOT_FOUND", `The graph ${quoted(graph)} has no revision ${revision}.`);
  return change;
}

function authorOf({ actor, apiKey }: PastChangeFragment): string {
  // An actor that gave no name of its own has that of its key.
  const name = actor === apiKey ? null : actor;
  return [name, apiKey && `(key ${apiKey})`].filter(Boolean).join(" ");
}

function summaryOf({ summary, undoneBy }: PastChangeFragment): string {
  return undoneBy ? `${summary} (undone in revision ${undoneBy.revision})` : summary;
}

async function listChanges(client: Client, graph: string, flags: HistoryFlags): Promise<Result> {
  const { changes } = await client.readGraph(ChangesDocument, { graph, ...flags });
  if (changes.totalCount === 0)
    return { json: changes, text: flags.search ? "No change matches." : "Nothing has happened yet." };
  const rows = changes.nodes.map((change) => [change.revision, change.createdAt, authorOf(change), summaryOf(change)]);
  return { json: changes, text: `${table(["revision", "when", "who", "what"], rows)}\n${footerOf(changes, "change")}` };
}

async function showChange(client: Client, graph: string, revision: number, flags: HistoryFlags): Promise<Result> {
  const change = await readChange(client, graph, revision, flags);
  const rows = change.effects.nodes.flatMap(({ kind, action, title, differences }) =>
    differenceRows([wordsOfEnum(`${action} ${kind}`), cellOf([title])], differences),
  );
  const lines = [
    `Revision ${revision}, ${change.createdAt} ${authorOf(change)}`.trim(),
    summaryOf(change),
    table(["what", "about", "field", "before", "after"], rows),
    footerOf(change.effects, "effect"),
  ];
  return { json: change, text: lines.join("\n") };
}

async function undoRevision(client: Client, graph: string, revision: number): Promise<Result> {
  const { id } = await readChange(client, graph, revision, { limit: 0 });
  const { change } = await client.mutate(UndoChangeDocument, { changeId: id });
  const text = change ? `${change.summary}. That is revision ${change.revision}.` : "There was nothing to take back.";
  return { json: { change }, text };
}
