import { createReadStream } from "node:fs";
import { groupBy } from "../common/collections.js";
import { readArticle } from "../formats/documents.js";
import { SourceFile } from "../formats/source-file.js";
import { type Client, present, requireFile } from "./client.js";
import { FindEntitiesDocument, SuggestEntitiesDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

export function declareNamesCommand(): void {
  program
    .command("names <graph> [file]")
    .description("find the people, places and organisations in a text, or else queue those of the graph's documents")
    .action(async (graph: string, file: string | undefined) => {
      if (file === undefined) return run((client) => queueNames(client, graph));
      await requireFile(file);
      const { text } = await readArticle(await SourceFile.open(file, createReadStream(file)));
      return run((client) => findNames(client, graph, text));
    });
}

async function findNames(client: Client, graph: string, text: string): Promise<Result> {
  const found = present(await client.query(FindEntitiesDocument, { input: { graph, text } }));
  const distinct = groupBy(found.mentions, ({ type, span, entity }) => `${type} ${entity?.id} ${span.text}`);
  const rows = Array.from(distinct.values(), ({ 0: { type, span, entity }, length }) => [
    span.text,
    type.toLowerCase(),
    `${length}`,
    entity?.name ?? "",
  ]);
  return {
    json: found,
    text: rows.length > 0 ? table(["name", "type", "count", "entity"], rows) : "No names were found.",
  };
}

export async function queueNames(client: Client, graph: string): Promise<Result> {
  const { job } = await client.mutate(SuggestEntitiesDocument, { graph });
  const queued = await followQueueing(client, "Finding names", present(job).id);
  return { json: queued, text: queuedLines(graph, queued, "name").join("\n") };
}
