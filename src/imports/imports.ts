import { z } from "zod";
import { orRefusal, quoted, Refusal } from "../common/refusal.js";
import { isStorable } from "../common/text.js";
import { type Job, refreshStatistics } from "../db/database.js";
import { type ImportCounts, type ImportWarning, Warnings } from "../formats/records.js";
import type { Bytes } from "../formats/text-file.js";
import { requireGraph } from "../graph/graphs.js";
import { writeGraph } from "../graph/write.js";
import { readUpload, storeUpload } from "../jobs/uploads.js";
import type { JobRun } from "../jobs/worker.js";
import { type ModelServices, requestTraining } from "../models/training.js";
import { IMPORT_KINDS, IMPORTERS } from "./importers.js";

const ROWS_WORTH_ANALYSING = 500;

const ImportOptions = z.strictObject({
  kind: z.enum(IMPORT_KINDS).default("taxonomy"),
  filename: z.string().max(255).refine(isStorable).default("upload"),
  train: z.stringbool().default(true),
  strict: z.stringbool().default(false),
});

export type ImportOptions = z.output<typeof ImportOptions>;
export type ImportOutput = { report?: ImportCounts & { warnings: ImportWarning[] }; trainingJobId?: number };

/** Stores the file and queues its import. `parameters` are text, as in a URL. */
export async function requestImport(
  { db, jobs, actor }: ModelServices & { actor: string | null },
  graphKey: string,
  parameters: unknown,
  body: Bytes,
): Promise<Job> {
  const options = ImportOptions.safeParse(parameters);
  if (!options.success) {
    const faults = options.error.issues.map(({ path, message }) => [...path, message].join(": "));
    throw new Refusal("INVALID", `The import's options are wrong. ${faults.join("; ")}.`);
  }
  const graph = await requireGraph(db, graphKey);
  return db.$transaction(async (tx) => {
    const job = await jobs.enqueue(tx, { graphId: graph.id, kind: "IMPORT", input: options.data, actor });
    await storeUpload(tx, job.id, body);
    return job;
  });
}

export async function runImport(services: ModelServices, run: JobRun): Promise<void> {
  const { id, graphId, actor, input } = run.job;
  const options = input as ImportOptions;
  const importer = IMPORTERS[options.kind];
  const warnings = new Warnings(options.strict);
  const bytes = readUpload(services.db, id, (fraction) => run.report({ stage: "reading", progress: fraction / 2 }));
  const write = await importer.read(bytes, warnings, options.filename);

  await run.report({ stage: "writing", progress: 0.5 });
  await writeGraph({ db: services.db, actor }, graphId, "IMPORT", async (writer) => {
    const counts = await write(writer);
    writer.summarise(`Imported ${quoted(options.filename)}: ${counts.created} created, ${counts.updated} updated`);
    if (counts.created >= ROWS_WORTH_ANALYSING) await refreshStatistics(writer.tx, importer.tables);
    const output: ImportOutput = { report: { ...counts, warnings: warnings.list() } };
    if (options.train && counts.created + counts.updated > 0) {
      const training = await orRefusal(() =>
        requestTraining({ ...services, actor }, writer.tx, writer.graph, { kind: importer.feeds, options: {} }),
      );
      // Having too little to train on is no fault of the file.
      if (!(training instanceof Refusal)) output.trainingJobId = training.id;
    }
    await run.succeed(writer.tx, output);
    return {};
  });
}
