// From a folder of articles to suggestions that wait for review.
import { orRefusal, Refusal } from "../common/refusal.js";
import { isFolder } from "./article-folder.js";
import { type Client, requireFile } from "./client.js";
import { discover } from "./discover-command.js";
import { maxRequestsOption, wholeNumber } from "./flags.js";
import { importFile, importFolder } from "./import-command.js";
import { queueNames } from "./names-command.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { tagAll } from "./tag-command.js";

interface LearnFlags {
  language?: string;
  terms?: number;
  maxRequests?: number;
}

export function declareLearnCommand(): void {
  program
    .command("learn <graph> <articles>")
    .description("import a folder or a file of articles, and queue their tags, their names and the terms that are new")
    .option("--language <tag>", "of a new graph")
    .option("--terms <count>", "how many new terms to look for (default: 200)", wholeNumber)
    .addOption(maxRequestsOption())
    .action(async (graph: string, path: string, flags: LearnFlags) => {
      if (!(await isFolder(path))) await requireFile(path);
      await run((client) => learn(client, graph, path, flags));
    });
}

async function learn(client: Client, graph: string, path: string, flags: LearnFlags): Promise<Result> {
  const { language, terms: limit, maxRequests } = flags;
  const importing = (await isFolder(path)) ? importFolder : importFile;
  // None of the jobs needs the index that an import would build.
  const imported = await importing(client, graph, path, {
    kind: "documents",
    train: false,
    ...(language && { language }),
  });
  const json: Record<string, unknown> = { documents: imported.json };
  const parts = [`Documents\n${imported.text}`];
  let isRefused = false;

  const jobs = {
    Tags: () => tagAll(client, graph, {}),
    Entities: () => queueNames(client, graph),
    Terms: () => discover(client, { graph, limit, maxRequests }),
  };
  for (const [title, job] of Object.entries(jobs)) {
    // A language that one model lacks, or a graph with no concepts yet, must not cost the other jobs.
    const ended = await orRefusal(job);
    const result = ended instanceof Refusal ? { json: { refusal: ended.message }, text: ended.message } : ended;
    isRefused ||= ended instanceof Refusal;
    json[title.toLowerCase()] = result.json;
    parts.push(`${title}\n${result.text}`);
  }
  return { json, text: parts.join("\n\n"), isRefused };
}
