// Reading a graph's history, and taking a change back.
import { quoted, Refusal } from "../common/refusal.js";
import type { Effect, EffectKind } from "../graph/history/effects.js";
import type { Client } from "./client.js";
import { afterOption, limitOption, wholeNumber } from "./flags.js";
import { cellOf, differenceRows, type Result, table, wordsOfEnum } from "./output.js";
import { footerOf, PAGE_FIELDS, type Page, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";

interface HistoryFlags extends PageFlags {
  search?: string;
}

interface Change {
  id: string;
  revision: number;
  summary: string;
  actor: string | null;
  apiKey: string | null;
  createdAt: string;
  undoneBy: { revision: number } | null;
}

const CHANGE_FIELDS = "id revision kind summary actor apiKey createdAt undoneBy { revision }";

const CHANGES_QUERY = `query ($graph: String!, $search: String, $limit: Int!, $after: String) {
  graph(key: $graph) { changes(search: $search, first: $limit, after: $after) { ${PAGE_FIELDS} nodes { ${CHANGE_FIELDS} } } }
}`;

const ONE_CHANGE_QUERY = `query ($graph: String!, $revision: Int!, $limit: Int!, $after: String) {
  graph(key: $graph) {
    change(revision: $revision) {
      ${CHANGE_FIELDS}
      effects(first: $limit, after: $after) { ${PAGE_FIELDS} nodes { kind action title differences { name language before after } } }
    }
  }
}`;

type ChangeWithEffects = Change & { effects: Page<Effect & { kind: EffectKind }> };

export function declareHistoryCommands(): void {
  program
    .command("history <graph>")
    .description("list a graph's changes, newest first, or show what one of them touched")
    .argument("[revision]", "the change to show, before and after", wholeNumber)
    .option("--search <text>", "only changes whose summary, author or key has this text, or that touched this concept")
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
): Promise<ChangeWithEffects> {
  const { change } = await client.readGraph<{ change: ChangeWithEffects | null }>(ONE_CHANGE_QUERY, {
    graph,
    revision,
    ...flags,
  });
  if (!change) throw new Refusal("NOT_FOUND", `The graph ${quoted(graph)} has no revision ${revision}.`);
  return change;
}

function authorOf({ actor, apiKey }: Change): string {
  // An actor that gave no name of its own has that of its key.
  const name = actor === apiKey ? null : actor;
  return [name, apiKey && `(key ${apiKey})`].filter(Boolean).join(" ");
}

function summaryOf({ summary, undoneBy }: Change): string {
  return undoneBy ? `${summary} (undone in revision ${undoneBy.revision})` : summary;
}

async function listChanges(client: Client, graph: string, flags: HistoryFlags): Promise<Result> {
  const { changes } = await client.readGraph<{ changes: Page<Change> }>(CHANGES_QUERY, { graph, ...flags });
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
  type Undone = { change: { revision: number; summary: string } | null };
  const { change } = await client.mutate<Undone>("undoChange", { changeId: id }, "change { id revision summary }");
  const text = change ? `${change.summary}. That is revision ${change.revision}.` : "There was nothing to take back.";
  return { json: { change }, text };
}
