import { createReadStream } from "node:fs";
import { type Command, Option } from "commander";
import { unique } from "../common/collections.js";
import { readArticle } from "../formats/documents.js";
import { SourceFile } from "../formats/source-file.js";
import { queueAndApprove } from "./classify-commands.js";
import { type Client, present, requireFile } from "./client.js";
import { confidence, wholeNumber } from "./flags.js";
import { SuggestTagsDocument, TagDocumentDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { pathText } from "./suggestion-kinds.js";

interface TagFlags {
  title?: string;
  limit?: number;
  above?: number;
}

const SHOWN_NAMES = 3;

export function declareTagCommand(): void {
  program
    .command("tag <graph> [file]")
    .description(
      "print the subjects of a text, Markdown or HTML file, or with no file, queue tags for the graph's documents",
    )
    .option("--title <title>", "in place of the file's own")
    .option("--limit <count>", "of subjects for the file (default: 10)", wholeNumber)
    .addOption(
      new Option("--above <confidence>", "then approve the queued tags with at least this confidence")
        .argParser(confidence)
        .conflicts(["title", "limit"]),
    )
    .action(async (graph: string, file: string | undefined, flags: TagFlags, command: Command) => {
      if (file === undefined) {
        if (flags.title !== undefined || flags.limit !== undefined)
          command.error("error: --title and --limit are for a file");
        return run((client) => tagAll(client, graph, flags));
      }
      if (flags.above !== undefined) command.error("error: --above is for the graph's documents, so give no file");
      await requireFile(file);
      return run((client) => tagFile(client, graph, file, flags));
    });
}

async function tagFile(client: Client, graph: string, path: string, { title, limit }: TagFlags): Promise<Result> {
  const article = await readArticle(await SourceFile.open(path, createReadStream(path)));
  const input = { graph, title: title ?? article.title, text: article.text, limit };
  const answer = present(await client.query(TagDocumentDocument, { input }));
  const rows = answer.suggestions.map(({ confidence, path, spans }) => [
    confidence,
    pathText(path),
    unique(spans.map(({ text }) => text))
      .slice(0, SHOWN_NAMES)
      .join(", "),
  ]);
  const text = rows.length > 0 ? table(["confidence", "concept", "named as"], rows) : "The graph has no concepts.";
  return { json: answer, text };
}

export async function tagAll(client: Client, graph: string, { above }: TagFlags): Promise<Result> {
  const { job } = await client.mutate(SuggestTagsDocument, { graph });
  return queueAndApprove(client, graph, { title: "Tagging", jobId: present(job).id, kind: "tag", above });
}
