import { requireOtherGraph } from "../access/other-graphs.js";
import type { Principal } from "../access/permissions.js";
import { type Credit, creditOf } from "../common/credit.js";
import { orRefusal, quoted, Refusal } from "../common/refusal.js";
import { type Job, type ModelKind, type Queryable, MANY_ROWS, refreshStatistics } from "../db/database.js";
import { type ImportCounts, type ImportWarning, Warnings } from "../formats/records.js";
import { type Bytes, SourceFile } from "../formats/source-file.js";
import { isMappingSet } from "../formats/sssom/read-sssom.js";
import { type ShownReading, ReadingRefusal } from "../formats/taxonomy/reading.js";
import { inWording } from "../formats/wording.js";
import { requireGraph } from "../graph/graphs.js";
import type { ImportPreview } from "../graph/importing/import-preview.js";
import { withGraphLock } from "../graph/lock.js";
import type { MergeReport } from "../graph/upstream/merge-source.js";
import { writeGraph, type Writer } from "../graph/write.js";
import { readUpload, startOfUpload, storeUpload } from "../jobs/uploads.js";
import type { JobRun } from "../jobs/worker.js";
import { retrainOutdated } from "../models/retraining.js";
import { type ModelServices, requestTraining } from "../models/training.js";
import { isArchive } from "./archive.js";
import { settleLanguage } from "./file-language.js";
import type { ImportInput, ImportOptions } from "./import-options.js";
import { type Importer, IMPORTERS, type ImportServices } from "./importers.js";
import { restoreArchive } from "./restore-archive.js";
import { storableReading } from "./storable-reading.js";

export type ImportOutput = {
  report?: ImportCounts & {
    warnings: ImportWarning[];
    baseRevision?: number;
    reading?: ShownReading;
    preview?: ImportPreview;
    merge?: MergeReport;
    likelySource?: string;
  };
  refusedReading?: ShownReading;
  trainingJobId?: number;
  classifierJobId?: number;
  taggerJobId?: number;
  suggestionJobId?: number;
};

/** How many concepts, entities or mappings an import took away. */
export function removedCount({ missing, removedEntities, removedMappings }: ImportCounts): number {
  return missing?.removed ? missing.concepts : (removedEntities ?? removedMappings ?? 0);
}

/** The share of a job's progress that reading the file stands for. Writing is the rest. */
const READING_SHARE = 0.5;

/** A mapping set's header is looked for so far into the file, behind its metadata. */
const SNIFFED_BYTES = 2 ** 18;

/** Thrown to roll a dry run's transaction back. */
class DryRunEnded extends Error {
  constructor(readonly output: ImportOutput) {
    super("dry run");
  }
}

/** Stores the file and queues its import. */
export async function requestImport(
  { db, jobs, principal, ...caller }: ModelServices & Credit & { principal: Principal },
  graphKey: string,
  options: ImportOptions,
  body: Bytes,
): Promise<Job> {
  const graph = await requireGraph(db, graphKey);
  for (const field of ["through", "target"] as const) {
    const key = options[field];
    if (key === graphKey)
      throw new Refusal("INVALID", `${field} must name another graph than the one that is imported into.`);
    if (key !== undefined) await requireOtherGraph(db, principal, key, field);
  }
  const input: ImportInput = { ...options, readsOtherGraphs: principal?.graph == null };
  return db.$transaction(async (tx) => {
    const job = await jobs.enqueue(tx, { graphId: graph.id, kind: "IMPORT", input, ...creditOf(caller) });
    await storeUpload(tx, job.id, body);
    return job;
  });
}

export async function runImport(services: ModelServices & ImportServices, run: JobRun): Promise<void> {
  const options = run.job.input as ImportInput;
  const bytes = readUpload(services.db, run.job.id, (fraction) =>
    run.report({ stage: "reading", progress: fraction * READING_SHARE }),
  );
  const finish = async (tx: Queryable, output: ImportOutput): Promise<void> => {
    if (options.dryRun) throw new DryRunEnded({ report: output.report });
    await run.succeed(tx, output);
  };
  try {
    const start = await startOfUpload(services.db, run.job.id, SNIFFED_BYTES);
    if (options.kind === "archive" || isArchive(start)) {
      const file = await SourceFile.open(options.filename, bytes, "utf-8");
      await withGraphLock(services.db, run.job.graphId, async (tx) => {
        const created = await restoreArchive(tx, run.job.graphId, file);
        const trainings = await retrainOutdated({ ...services, ...creditOf(run.job) }, tx, run.job.graphId);
        const report = { created, updated: 0, unchanged: 0, warnings: [] };
        await finish(tx, { report, trainingJobId: trainings.at(0)?.id });
      });
    } else {
      const kind = options.kind === "taxonomy" && !options.format && isMappingSet(start) ? "mappings" : options.kind;
      const file = { bytes, options: { ...options, kind } };
      await inWording(options.wording, () => importFile(services, run, file, IMPORTERS[kind], finish));
    }
  } catch (error) {
    if (error instanceof ReadingRefusal)
      await run.report({ stage: "reading", progress: 0, output: { refusedReading: storableReading(error.reading) } });
    if (!(error instanceof DryRunEnded)) throw error;
    await run.succeed(services.db, error.output);
  }
}

/** Returns the job's id, unless there is too little to train on, which is no fault of the file. */
async function queueTraining(
  caller: ModelServices & Credit,
  { tx, graph }: Writer,
  kind: ModelKind,
): Promise<number | undefined> {
  const training = await orRefusal(() => requestTraining(caller, tx, graph, { kind, options: {}, automatic: true }));
  return training instanceof Refusal ? undefined : training.id;
}

function refuseIfChanged(revision: number, { expectedRevision }: ImportOptions): void {
  if (expectedRevision === undefined || expectedRevision === revision) return;
  throw new Refusal(
    "CONFLICT",
    `The graph has changed since the preview: it is at revision ${revision}, not ${expectedRevision}. ` +
      "Nothing was imported. Preview the file again.",
  );
}

async function importFile(
  services: ModelServices & ImportServices,
  run: JobRun,
  { bytes, options }: { bytes: Bytes; options: ImportInput },
  importer: Importer,
  finish: (tx: Queryable, output: ImportOutput) => Promise<void>,
): Promise<void> {
  const { graphId } = run.job;
  const caller = { ...services, ...creditOf(run.job) };
  const warnings = new Warnings(options.strict);
  const write = await importer.read({ bytes, options, warnings, signal: run.signal }, services, graphId);

  await run.report({ stage: "writing", progress: READING_SHARE });
  await writeGraph(caller, graphId, "IMPORT", async (locked) => {
    // Taking the lock has raised the revision.
    const baseRevision = locked.graph.revision - 1;
    refuseIfChanged(baseRevision, options);
    const { suggestionJobId, sample, ...counts } = await write(locked);
    const file = { stated: options.language, sample, warnings };
    const writer = await settleLanguage({ ...services, signal: run.signal }, locked, file);
    const removed = removedCount(counts);
    const tally = `${counts.created} created, ${counts.updated} updated${removed ? `, ${removed} removed` : ""}`;
    writer.summarise(`Imported ${quoted(options.filename)}: ${tally}`);
    const output: ImportOutput = { report: { ...counts, baseRevision, warnings: warnings.list() }, suggestionJobId };
    if (counts.created >= MANY_ROWS && !options.dryRun) await refreshStatistics(writer.tx, importer.tables);
    const hasChanged = counts.created + counts.updated + removed > 0;
    if (importer.feeds && options.train && hasChanged) {
      // The classifier goes first, as the quicker. With no hierarchy, the concepts are only what the rows were tagged with.
      if (options.kind === "entities" && writer.graph.edgeCount > 0)
        output.classifierJobId = await queueTraining(caller, writer, "CLASSIFIER");
      if (options.kind === "documents") output.taggerJobId = await queueTraining(caller, writer, "TAGGER");
      output.trainingJobId = await queueTraining(caller, writer, importer.feeds);
    }
    await finish(writer.tx, output);
    return {};
  });
}
