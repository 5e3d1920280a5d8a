import { orRefusal, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { ImportOutput } from "../files/imports.js";
import type { Client } from "./client.js";
import { PREVIEW_FIELDS, previewText, READING_FIELDS, readingText } from "./import-preview.js";
import { followTraining } from "./model-commands.js";
import type { Result } from "./output.js";
import { followPlacement } from "./review-commands.js";

export type ImportFlags = Record<string, string | boolean> & { language: string };

interface ImportedJob {
  report: NonNullable<ImportOutput["report"]>;
  trainingJob: { id: string } | null;
  classifierJob: { id: string } | null;
  suggestionJob: { id: string } | null;
}

const importedFields = (isDryRun: boolean): string => `... on ImportJob {
  report {
    created updated unchanged missing { concepts edges texts removed } warnings { line message }
    ${isDryRun ? `reading { ${READING_FIELDS} } preview { ${PREVIEW_FIELDS} }` : ""}
  }
  trainingJob { id } classifierJob { id } suggestionJob { id }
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
    const jobId = await client.upload(graph, path, options);
    const ended = await orRefusal(() =>
      client.follow<ImportedJob>("Importing", jobId, importedFields(flags.dryRun === true)),
    );
    if (ended instanceof Refusal) throw flags.dryRun ? await withReading(client, jobId, ended) : ended;
    job = ended;
  } finally {
    if (isNew && (!job || flags.dryRun)) await deleteIfUnused(client, graph);
  }

  const { report, trainingJob, classifierJob, suggestionJob } = job;
  const lines = [
    ...(report.reading ? [readingText(report.reading), ""] : []),
    ...(report.preview ? [previewText(report.preview), ""] : []),
    ...report.warnings.map(({ line, message }) => (line ? `Line ${line}: ${message}` : message)),
  ];
  // Terms only go to the review queue, so none is created yet.
  const counts =
    flags.kind === "terms"
      ? `${counted(report.created, "term")} read.`
      : `${report.created} created, ${report.updated} updated, ${report.unchanged} unchanged.`;
  lines.push(flags.dryRun ? `Dry run: ${counts}` : counts);
  const classifier = classifierJob && (await followTraining(client, classifierJob.id));
  const training = trainingJob && (await followTraining(client, trainingJob.id));
  const placement = suggestionJob && (await followPlacement(client, graph, suggestionJob.id));
  if (classifier) lines.push(`The classifier: ${classifier.text}`);
  if (training) lines.push(training.text);
  if (placement) lines.push(placement.text);
  return {
    json: { ...report, model: training?.json, classifier: classifier?.json, ...placement?.json },
    text: lines.join("\n"),
  };
}

/** Adds how the file was being read, which may be what is wrong. */
async function withReading(client: Client, jobId: string, refusal: Refusal): Promise<Refusal> {
  const query = `query ($jobId: ID!) { job(id: $jobId) { ... on ImportJob { refusedReading { ${READING_FIELDS} } } } }`;
  const job = await client.query<Pick<ImportOutput, "refusedReading"> | null>(query, { jobId });
  if (!job?.refusedReading) return refusal;
  return new Refusal(refusal.code, `${readingText(job.refusedReading)}\n\n${refusal.message}`);
}

async function revisionOf(client: Client, graph: string): Promise<number | undefined> {
  const query = "query ($graph: String!) { graph(key: $graph) { revision } }";
  return (await client.query<{ revision: number } | null>(query, { graph }, null))?.revision;
}

/** An editor's key may not, and its refusal must not hide what became of the import. */
async function deleteIfUnused(client: Client, graph: string): Promise<void> {
  if ((await revisionOf(client, graph)) === 0) await orRefusal(() => client.mutate("deleteGraph", { graph }));
}
