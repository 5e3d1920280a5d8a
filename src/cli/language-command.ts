import { type Client, present } from "./client.js";
import { ChangeGraphLanguageDocument } from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";

export function declareLanguageCommand(): void {
  program
    .command("language <graph> <tag>")
    .description("change a graph's language, which chooses its labels, their order and its models")
    .action((graph: string, tag: string) => run((client) => changeLanguage(client, graph, tag)));
}

async function changeLanguage(client: Client, key: string, language: string): Promise<Result> {
  const { graph, change } = await client.mutate(ChangeGraphLanguageDocument, { graph: key, language });
  const text = change
    ? `${change.summary}, in revision ${change.revision}. A model serves only in the language that it was trained for.`
    : `The language is ${present(graph).language} already.`;
  return { json: { graph, change }, text };
}
