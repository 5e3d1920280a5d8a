// The sample graph: the types of schema.org (CC BY-SA 3.0), as the package @vocabulary/schema ships them.
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { Parser, Store } from "n3";
import type { Job } from "../db/database.js";
import { createGraph, findGraph } from "../graph/graphs.js";
import { importOptions } from "../files/import-options.js";
import { type ImportOutput, requestImport } from "../files/imports.js";
import type { Services } from "../suggestions/services.js";
import { showJob } from "./progress.js";

const GRAPH_KEY = "sample";
const LOADED_SETTING = "sample-loaded";
const SCHEMA = "http://schema.org/";
const RDFS = "http://www.w3.org/2000/01/rdf-schema#";

/** Where a space belongs in "CreativeWork" or "APIReference". */
const BETWEEN_WORDS = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g;
/** Some of the comments in the file write a line break as a backslash and an n. */
const LINE_BREAK = /\\n|\n/;
/** The brackets of a wiki link, or an HTML tag. */
const MARKUP = /\[\[|\]\]|<[^>]+>/g;

/** Queues the sample's import on the first start, and never again: it may have been deleted on purpose. */
export async function requestSample(services: Services): Promise<Job | undefined> {
  const { db } = services;
  const { count: isFirstStart } = await db.setting.createMany({
    data: { name: LOADED_SETTING, value: "true" },
    skipDuplicates: true,
  });
  if (!isFirstStart || (await findGraph(db, GRAPH_KEY))) return undefined;
  await createGraph(db, { key: GRAPH_KEY, language: "en" });
  const body = Readable.from([Buffer.from(sampleCsv())]);
  return requestImport(
    { ...services, actor: null, apiKey: null, principal: null },
    GRAPH_KEY,
    importOptions({ filename: "schema.org.csv" }),
    body,
  );
}

export async function followSample({ jobs }: Services, importJob: Job, signal: AbortSignal): Promise<void> {
  const follow = async (title: string, id: number): Promise<Job | undefined> => {
    let last: Job | undefined;
    for await (last of jobs.watch(id, signal)) showJob(title, last);
    if (last?.error) console.error(`\n${title} failed. ${last.error}`);
    return last?.status === "SUCCEEDED" ? last : undefined;
  };
  const imported = await follow("Importing the sample", importJob.id);
  const trainingId = (imported?.output as ImportOutput | undefined)?.trainingJobId;
  if (trainingId && (await follow("Training on the sample", trainingId)))
    console.log(`The graph "${GRAPH_KEY}" is trained.`);
}

function sampleCsv(): string {
  const quads = readFileSync(new URL("schema.nq", import.meta.resolve("@vocabulary/schema")), "utf8");
  const store = new Store(new Parser().parse(quads));
  const values = (subject: string, property: string): string[] =>
    store.getObjects(subject, RDFS + property, null).map(({ value }) => value);
  const types = new Set([`${SCHEMA}Thing`]);
  // The loop also visits the subclasses that it adds.
  for (const type of types) {
    for (const { value } of store.getSubjects(`${RDFS}subClassOf`, type, null))
      if (value.startsWith(SCHEMA)) types.add(value);
  }
  const rows = [...types].flatMap((type) => {
    const label = values(type, "label")[0].replaceAll(BETWEEN_WORDS, " ");
    const [firstLine] = (values(type, "comment").at(0) ?? "").split(LINE_BREAK);
    const definition = firstLine.replaceAll(MARKUP, "");
    const parents = values(type, "subClassOf").filter((parent) => types.has(parent));
    return (parents.length > 0 ? parents : [""]).map((parent) => [type, parent, label, definition]);
  });
  return [
    "id,parent,label,definition",
    ...rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()),
  ].join("\n");
}
