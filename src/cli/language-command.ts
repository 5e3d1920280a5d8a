import type { Client } from "./client.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";

interface Changed {
  graph: { key: string; language: string };
  change: { id: string; revision: number; summary: string } | null;
}

export function declareLanguageCommand(): void {
  program
    .command("language <graph> <tag>")
    .description("change a graph's language, which chooses its labels, their order and its models")
    .action((graph: string, tag: string) => run((client) => changeLanguage(client, graph, tag)));
}

async function changeLanguage(client: Client, key: string, language: string): Promise<Result> {
  const { graph, change } = await client.mutate<Changed>(
    "changeGraphLanguage",
    { graph: key, language },
    "graph { key language } change { id revision summary }",
  );
  const text = change
    ? `${change.summary}, in revision ${change.revision}. A model serves only in the language that it was trained for.`
    : `The language is ${graph.language} already.`;
  return { json: { graph, change }, text };
}
