// Reading a graph's history, and taking a change back.
import { quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Effect, EffectKind } from "../graph/effects/effects.js";
import type { Client } from "./client.js";
import { type Result, table } from "./output.js";

export interface HistoryFlags {
  search?: string;
  limit: number;
  after?: string;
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

interface Page<Node> {
  totalCount: number;
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const CHANGE = "id revision kind summary actor apiKey createdAt undoneBy { revision }";
const PAGE = "totalCount pageInfo { hasNextPage endCursor }";
const CELL_WIDTH = 60;

const CHANGES = `query ($graph: String!, $search: String, $limit: Int!, $after: String) {
  graph(key: $graph) { changes(search: $search, first: $limit, after: $after) { ${PAGE} nodes { ${CHANGE} } } }
}`;

const ONE_CHANGE = `query ($graph: String!, $revision: Int!, $limit: Int!, $after: String) {
  graph(key: $graph) {
    change(revision: $revision) {
      ${CHANGE}
      effects(first: $limit, after: $after) { ${PAGE} nodes { kind action title differences { name language before after } } }
    }
  }
}`;

type OpenedChange = Change & { effects: Page<Effect & { kind: EffectKind }> };

async function readGraph<T>(client: Client, query: string, graph: string, variables: object): Promise<T> {
  const answer = await client.query<T | null>(query, { graph, ...variables });
  if (!answer) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(graph)}.`);
  return answer;
}

async function readChange(client: Client, graph: string, revision: number, flags: HistoryFlags): Promise<OpenedChange> {
  const { change } = await readGraph<{ change: OpenedChange | null }>(client, ONE_CHANGE, graph, {
    revision,
    ...flags,
  });
  if (!change) throw new Refusal("NOT_FOUND", `The graph ${quoted(graph)} has no revision ${revision}.`);
  return change;
}

function authorOf({ actor, apiKey }: Change): string {
  return [actor !== apiKey && actor, apiKey && `(key ${apiKey})`].filter(Boolean).join(" ");
}

function summaryOf({ summary, undoneBy }: Change): string {
  return undoneBy ? `${summary} (undone in revision ${undoneBy.revision})` : summary;
}

function footerOf({ nodes, totalCount, pageInfo }: Page<unknown>, noun: string): string {
  const more = pageInfo.hasNextPage && pageInfo.endCursor ? ` For more, add --after ${pageInfo.endCursor}` : "";
  return `Showing ${nodes.length} of ${counted(totalCount, noun)}.${more}`;
}

/** Long values are cut to fit a terminal. They are whole in the JSON. */
function cellOf(values: string[]): string {
  return values.map((value) => (value.length > CELL_WIDTH ? `${value.slice(0, CELL_WIDTH - 1)}…` : value)).join("\n");
}

export async function listChanges(client: Client, graph: string, flags: HistoryFlags): Promise<Result> {
  const { changes } = await readGraph<{ changes: Page<Change> }>(client, CHANGES, graph, flags);
  if (changes.totalCount === 0)
    return { json: changes, text: flags.search ? "No change matches." : "Nothing has happened yet." };
  const rows = changes.nodes.map((change) => [change.revision, change.createdAt, authorOf(change), summaryOf(change)]);
  return { json: changes, text: `${table(["revision", "when", "who", "what"], rows)}\n${footerOf(changes, "change")}` };
}

export async function showChange(
  client: Client,
  graph: string,
  revision: number,
  flags: HistoryFlags,
): Promise<Result> {
  const change = await readChange(client, graph, revision, flags);
  const rows = change.effects.nodes.flatMap(({ kind, action, title, differences }) => {
    const what = `${action} ${kind}`.toLowerCase().replaceAll("_", " ");
    const cells = differences.map(({ name, language, before, after }) => [
      language ? `${name} (${language})` : name,
      cellOf(before),
      cellOf(after),
    ]);
    const [first = ["", "", ""], ...rest] = cells;
    return [[what, cellOf([title]), ...first], ...rest.map((row) => ["", "", ...row])];
  });
  const lines = [
    `Revision ${revision}, ${change.createdAt} ${authorOf(change)}`.trim(),
    summaryOf(change),
    table(["what", "about", "field", "before", "after"], rows),
    footerOf(change.effects, "effect"),
  ];
  return { json: change, text: lines.join("\n") };
}

export async function undoRevision(client: Client, graph: string, revision: number): Promise<Result> {
  const { id } = await readChange(client, graph, revision, { limit: 0 });
  type Undone = { change: { revision: number; summary: string } | null };
  const { change } = await client.mutate<Undone>("undoChange", { changeId: id }, "change { id revision summary }");
  const text = change ? `${change.summary}. That is revision ${change.revision}.` : "There was nothing to take back.";
  return { json: { change }, text };
}
