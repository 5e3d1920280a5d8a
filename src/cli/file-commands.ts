import { counted } from "../common/text.js";
import { Refusal } from "../common/refusal.js";
import type { ImportOutput } from "../files/imports.js";
import type { Client } from "./client.js";
import { followTraining } from "./model-commands.js";
import type { Result } from "./output.js";

export type ImportFlags = Record<string, string | boolean> & { language: string };

interface ImportedJob {
  report: NonNullable<ImportOutput["report"]>;
  trainingJob: { id: string } | null;
  suggestionJob: { id: string } | null;
}

const IMPORTED = `... on ImportJob {
  report { created updated unchanged missing { concepts edges texts removed } warnings { line message } }
  trainingJob { id } suggestionJob { id }
}`;

/** Creates the graph if there is none, and takes it away again if nothing comes of the import. */
export async function importFile(
  client: Client,
  graph: string,
  path: string,
  { language, ...flags }: ImportFlags,
): Promise<Result> {
  const isNew = await client.mutate("createGraph", { key: graph, language }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof Refusal && error.code === "DUPLICATE") return false;
      throw error;
    },
  );
  let job: ImportedJob | undefined;
  try {
    const options = Object.fromEntries(Object.entries(flags).map(([name, value]) => [name, String(value)]));
    job = await client.follow<ImportedJob>("Importing", await client.upload(graph, path, options), IMPORTED);
  } finally {
    if (isNew && (!job || flags.dryRun)) await deleteIfUnused(client, graph);
  }

  const { report, trainingJob, suggestionJob } = job;
  const lines = report.warnings.map(({ line, message }) => (line ? `Line ${line}: ${message}` : message));
  lines.push(
    `${flags.dryRun ? "Dry run: " : ""}${report.created} created, ${report.updated} updated, ${report.unchanged} unchanged.`,
  );
  const training = trainingJob && (await followTraining(client, trainingJob.id));
  const queued =
    suggestionJob &&
    (await client.follow<{ suggestionCount: number }>(
      "Placing",
      suggestionJob.id,
      "... on SuggestionJob { suggestionCount }",
    ));
  if (training) lines.push(training.text);
  if (queued) lines.push(`Queued ${counted(queued.suggestionCount, "suggestion")} for review.`);
  return {
    json: { ...report, model: training?.json, suggestionCount: queued?.suggestionCount },
    text: lines.join("\n"),
  };
}

async function deleteIfUnused(client: Client, graph: string): Promise<void> {
  const found = await client.query<{ revision: number } | null>(
    "query ($graph: String!) { graph(key: $graph) { revision } }",
    { graph },
    null,
  );
  if (found?.revision === 0) await client.mutate("deleteGraph", { graph });
}
