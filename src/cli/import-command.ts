import { Option } from "commander";
import { orRefusal, quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { IMPORT_KINDS } from "../files/import-options.js";
import { FORMATS, HIERARCHIES } from "../formats/taxonomy/options.js";
import { isFolder, type PackedFolder, withPackedFolder } from "./article-folder.js";
import { type Client, present, requireFile } from "./client.js";
import { maxRequestsOption } from "./flags.js";
import {
  CreateGraphDocument,
  DeleteGraphDocument,
  type ImportReportFragment,
  ImportResultDocument,
  type ImportedFragment,
  RefusedReadingDocument,
  RevisionDocument,
} from "./generated/graphql.js";
import { previewText, readingText } from "./import-preview.js";
import { mergeSummary, mergeText } from "./merge-report.js";
import { followTraining } from "./model-commands.js";
import { type Result, shellWord } from "./output.js";
import { PreviewNote } from "./previews.js";
import { isReadByLabel, program, run } from "./program.js";
import { followPlacement, followQueueing, queuedLines } from "./review-commands.js";

type ImportFlags = { language?: string; through?: string } & Record<string, string | number | boolean>;

export function declareImportCommand(): void {
  const importing = program
    .command("import <graph> <file>")
    .description("import a file, or a folder of documents, creating the graph if there is none")
    .addOption(new Option("--kind <kind>", "what the file holds").choices(IMPORT_KINDS).default("taxonomy"))
    .option("--language <tag>", "of a new graph; by default, that of the file")
    .option("--dry-run", "show how the file is read and what would change, and write nothing")
    .option(
      "--expected-revision <number>",
      "refuse if the graph has changed since; by default, that of the file's dry run",
    )
    .option("--strict", "refuse the file at its first flaw")
    .option("--prune", "remove what the file no longer has")
    .addOption(
      new Option(
        "--parents <how>",
        "replace a concept's parents with the file's (the default), or add to them",
      ).choices(["add", "replace"]),
    )
    .addOption(
      new Option(
        "--links <how>",
        "replace the concepts of an entity or a document that is found by its key (the default), or add to them",
      ).choices(["add", "replace"]),
    )
    .option(
      "--source <name>",
      "where the file comes from: its next taxonomy is merged with your edits, and a feed prunes only its own entities",
    )
    .option(
      "--attributes <headers>",
      "all, or the other columns to keep as attributes of entities or documents, separated by commas",
    )
    .option("--through <graph>", "file entities by their own categories, which this supplier's graph maps to ours")
    .option("--target <graph>", "the graph that mappings lead to, if the file does not say")
    .option("--ours <ids>", "the conflicts that your edits win, separated by commas", joinedIds)
    .option("--theirs <ids>", "the conflicts that the source wins, separated by commas", joinedIds)
    .addOption(new Option("--conflicts <side>", "who wins the other conflicts").choices(["ours", "theirs"]))
    .option("--nest", "let terms be each other's parents")
    .addOption(maxRequestsOption())
    .option("--no-train", "do not train afterwards")
    .option("--format <format>", `if it is not recognised: ${FORMATS.join(", ")}`)
    .option("--encoding <name>", "of a text file, such as windows-1252")
    .option("--identity <by>", "path or label: what makes two paths one concept")
    .option("--path-separator <sign>", "> or /: what divides the labels of a path")
    .option("--hierarchy <source>", `where a sheet's parents come from: ${HIERARCHIES.join(", ")}`)
    .option(
      "--defined-parents <how>",
      "read or ignore the parents that only the definition of an OWL or OBO class names",
    )
    .option("--sheet <name>", "of a workbook")
    .option("--header-row <number>", "from 1, or 0 for a sheet with no header")
    .option(
      "--columns <roles>",
      "the role of each column in order, such as id,ignored,label@de,attribute:Weight:number",
    )
    .option("--level-columns <headers>", "separated by commas")
    .action(async (graph: string, file: string, flags: ImportFlags) => {
      const isOfArticles = await isFolder(file);
      if (!isOfArticles) await requireFile(file);
      else if (flags.kind !== "documents")
        throw new Refusal("INVALID", `${file} is a folder. To import the articles in it, add --kind documents.`);
      await run((client) => (isOfArticles ? importFolder : importFile)(client, graph, file, flags));
    });
  for (const column of ["id", "parent", "label", "definition", "path", "concept"])
    importing.option(`--${column}-column <header>`);
}

/** A flag that is given twice keeps the ids of both. */
function joinedIds(ids: string, earlier: string | undefined): string {
  return earlier ? `${earlier},${ids}` : ids;
}

/** Imports each file of text, Markdown or HTML in a folder, at any depth, as one document. */
export function importFolder(
  client: Client,
  graph: string,
  folder: string,
  { encoding, ...flags }: ImportFlags,
): Promise<Result> {
  const choices = { encoding: encoding ? String(encoding) : undefined, strict: Boolean(flags.strict) };
  return withPackedFolder(folder, choices, (packed) =>
    importFile(client, graph, packed.path, { ...flags, kind: "documents", filename: packed.name }, packed),
  );
}

/** Creates the graph if there is none, and takes it away again if nothing comes of the import. */
export async function importFile(
  client: Client,
  graph: string,
  path: string,
  flags: ImportFlags,
  folder?: PackedFolder,
): Promise<Result> {
  const note = await PreviewNote.of(graph, path);
  const expectedRevision = flags.dryRun ? undefined : await note.revision();
  const isNew = (await revisionOf(client, graph)) === undefined;
  if (isNew) await client.mutate(CreateGraphDocument, { key: graph, language: flags.language });
  let job: ImportedFragment | undefined;
  try {
    const jobId = await client.upload(graph, path, { expectedRevision, ...flags });
    const variables = {
      id: jobId,
      hasSource: Boolean(flags.source),
      dryRun: Boolean(flags.dryRun),
      byLabel: isReadByLabel(),
    };
    const ended = await orRefusal(() => client.follow("Importing", "ImportJob", ImportResultDocument, variables));
    if (ended instanceof Refusal) throw flags.dryRun ? await withReading(client, jobId, ended, flags) : ended;
    job = ended;
  } finally {
    if (isNew && (!job || flags.dryRun)) await deleteIfUnused(client, graph);
  }

  const report = folder ? withFileNames(present(job.report), folder) : present(job.report);
  const { trainingJob, classifierJob, taggerJob, suggestionJob } = job;
  const lines = reportLines(report, flags);
  if (expectedRevision) await note.remove();
  if (flags.dryRun && report.baseRevision != null && !(await note.write(report.baseRevision)))
    lines.push(`To import just this, add --expected-revision ${report.baseRevision}.`);
  const classifier = classifierJob && (await followTraining(client, classifierJob.id));
  const tagger = taggerJob && (await followTraining(client, taggerJob.id));
  const training = trainingJob && (await followTraining(client, trainingJob.id));
  const { through } = flags;
  const placement =
    suggestionJob &&
    (await (through
      ? followMapping(client, through, suggestionJob.id)
      : followPlacement(client, graph, suggestionJob.id)));
  if (classifier) lines.push(`The classifier: ${classifier.text}`);
  if (tagger) lines.push(`The tagger: ${tagger.text}`);
  if (training) lines.push(training.text);
  if (placement) lines.push(placement.text);
  return {
    json: { ...report, model: training?.json, classifier: classifier?.json, tagger: tagger?.json, ...placement?.json },
    text: lines.join("\n"),
  };
}

/** The lines of a packed folder mean nothing to the user. */
function withFileNames<Report extends ImportReportFragment>(report: Report, { keys, warnings }: PackedFolder): Report {
  const named = report.warnings.map(({ line, message }) => (line ? `${keys[line - 1]}: ${message}` : message));
  return { ...report, warnings: [...warnings, ...named].map((message) => ({ line: null, message })) };
}

async function followMapping(client: Client, supplier: string, jobId: string): Promise<Result & { json: object }> {
  const queued = await followQueueing(client, "Mapping", jobId);
  const { warnings: mappingWarnings, ...job } = queued;
  return { json: { ...job, mappingWarnings }, text: queuedLines(supplier, queued, "mapping").join("\n") };
}

function reportLines(report: ImportReportFragment, { dryRun, kind }: ImportFlags): string[] {
  const lines: string[] = [];
  if (report.reading) lines.push(readingText(report.reading, kind === "entities"), "");
  if (report.preview) lines.push(previewText(report.preview), "");
  if (report.merge && dryRun) lines.push(mergeText(report.merge), "");
  else if (report.merge) lines.push(mergeSummary(report.merge));
  for (const { line, message } of report.warnings) lines.push(line ? `Line ${line}: ${message}` : message);
  if (report.likelySource)
    lines.push(
      `The file has most of the concepts of the source ${quoted(report.likelySource)}. If it is the next version, ` +
        `${dryRun ? "add" : "undo this import, and add"} --source ${shellWord(report.likelySource)} to keep your edits.`,
    );
  const removed = report.removed > 0 ? `${report.removed} removed, ` : "";
  const waiting = report.waiting ? ` ${counted(report.waiting, "entity waits", "entities wait")} for a mapping.` : "";
  // Terms only go to the review queue, so none is created yet.
  const counts =
    kind === "terms"
      ? `${counted(report.created, "term")} read.`
      : `${report.created} created, ${report.updated} updated, ${removed}${report.unchanged} unchanged.${waiting}`;
  lines.push(dryRun ? `Dry run: ${counts}` : counts);
  return lines;
}

/** Adds how the file was being read, which may be what is wrong. */
async function withReading(client: Client, jobId: string, refusal: Refusal, { kind }: ImportFlags): Promise<Refusal> {
  const job = await client.query(RefusedReadingDocument, { id: jobId });
  if (job?.__typename !== "ImportJob" || !job.refusedReading) return refusal;
  return new Refusal(refusal.code, `${readingText(job.refusedReading, kind === "entities")}\n\n${refusal.message}`);
}

export async function revisionOf(client: Client, graph: string): Promise<number | undefined> {
  return (await client.query(RevisionDocument, { graph }, null))?.revision;
}

/** An editor's key may not delete a graph, and its refusal must not hide what became of the import. */
async function deleteIfUnused(client: Client, graph: string): Promise<void> {
  if ((await revisionOf(client, graph)) === 0) await orRefusal(() => client.mutate(DeleteGraphDocument, { graph }));
}
