import { orRefusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { ImportOutput } from "../files/imports.js";
import type { Client } from "./client.js";
import { followTraining } from "./model-commands.js";
import type { Result } from "./output.js";
import { followPlacement } from "./review-commands.js";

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
  const isNew = (await revisionOf(client, graph)) === undefined;
  if (isNew) await client.mutate("createGraph", { key: graph, language });
  let job: ImportedJob | undefined;
  try {
    const options = Object.fromEntries(Object.entries(flags).map(([name, value]) => [name, String(value)]));
    job = await client.follow<ImportedJob>("Importing", await client.upload(graph, path, options), IMPORTED);
  } finally {
    if (isNew && (!job || flags.dryRun)) await deleteIfUnused(client, graph);
  }

  const { report, trainingJob, suggestionJob } = job;
  const lines = report.warnings.map(({ line, message }) => (line ? `Line ${line}: ${message}` : message));
  // Terms only go to the review queue, so none is created yet.
  const counts =
    flags.kind === "terms"
      ? `${counted(report.created, "term")} read.`
      : `${report.created} created, ${report.updated} updated, ${report.unchanged} unchanged.`;
  lines.push(flags.dryRun ? `Dry run: ${counts}` : counts);
  const training = trainingJob && (await followTraining(client, trainingJob.id));
  const placement = suggestionJob && (await followPlacement(client, graph, suggestionJob.id));
  if (training) lines.push(training.text);
  if (placement) lines.push(placement.text);
  return { json: { ...report, model: training?.json, ...placement?.json }, text: lines.join("\n") };
}

async function revisionOf(client: Client, graph: string): Promise<number | undefined> {
  const query = "query ($graph: String!) { graph(key: $graph) { revision } }";
  return (await client.query<{ revision: number } | null>(query, { graph }, null))?.revision;
}

/** An editor's key may not, and its refusal must not hide what became of the import. */
async function deleteIfUnused(client: Client, graph: string): Promise<void> {
  if ((await revisionOf(client, graph)) === 0) await orRefusal(() => client.mutate("deleteGraph", { graph }));
}
