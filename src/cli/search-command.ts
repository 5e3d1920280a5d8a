import type { Client } from "./client.js";
import { idOfKey } from "./concept-keys.js";
import { limitOption, releaseOption } from "./flags.js";
import { SearchDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface SearchFlags {
  language?: string;
  under?: string;
  release?: string;
  limit: number;
}

export function declareSearchCommand(): void {
  program
    .command("search <graph> <text>")
    .description("find concepts by label, synonym, key or notation")
    .option("--language <tag>", "only labels and synonyms in this language")
    .option("--under <key>", "only this concept and those below it")
    .addOption(releaseOption())
    .addOption(limitOption())
    .action((graph: string, text: string, flags: SearchFlags) => run((client) => search(client, graph, text, flags)));
}

async function search(client: Client, graph: string, text: string, flags: SearchFlags): Promise<Result> {
  const { under, release, language, limit } = flags;
  const subtreeId = await idOfKey(client, graph, under, release);
  const variables = { graph, release, text, language, subtreeId, limit };
  const answer = await client.readGraph(SearchDocument, variables);
  const { totalCount, edges } = answer.search;
  const rows = edges.map(({ match, node }) => [
    node.key,
    node.paths[0].map(({ label }) => label).join(" > "),
    match?.value,
  ]);
  const listing = `${table(["key", "concept", "matched"], rows)}\n${rows.length} of ${totalCount}.`;
  return { json: answer.search, text: totalCount > 0 ? listing : "No concept matches." };
}
