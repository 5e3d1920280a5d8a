import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { z } from "zod";
import { requireWholeGraph } from "../access/other-graphs.js";
import { type Principal, readableRelease, requireGraphAccess, requireRole } from "../access/permissions.js";
import { unique } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Graph, inSnapshot, type Queryable, queryRows, type Release } from "../db/database.js";
import type { ExportedTaxonomy } from "../formats/records.js";
import { writeSssom } from "../formats/sssom/write-sssom.js";
import { writePathList } from "../formats/taxonomy/path-list.js";
import { type Resource, skosResources, writeJsonLd, writeTurtle } from "../formats/taxonomy/rdf-output.js";
import { writeTaxonomySheet } from "../formats/taxonomy/sheet-output.js";
import { exportedTaxonomy } from "../graph/export-taxonomy.js";
import { findGraph, requireGraph } from "../graph/graphs.js";
import { diffOf } from "../publishing/diff.js";
import { readableDiff, readableTaxonomy } from "../publishing/internal-notes.js";
import { noSuchRelease, PUBLISHED, releaseNamed } from "../publishing/releases.js";
import type { Services } from "../suggestions/services.js";
import { writeArchive } from "./archive.js";
import { asLinkedData, exportedMappingSet, requireTargets } from "./crosswalks/exported-mappings.js";
import { writeDiffSheet } from "./diff-sheet.js";
import { entityResources } from "./entity-rdf.js";
import { writeDocumentLines } from "./document-lines.js";
import { writeEntitySheet } from "./entity-sheet.js";
import { checkedOptions } from "./import-options.js";
import { writeQueueSheet } from "./queue-sheet.js";

/** Quicker than the default of 6, for a somewhat larger archive. */
const GZIP_LEVEL = 3;

const ExportOptions = z
  .strictObject({
    format: z.string().default("csv"),
    release: z.string().optional(),
    revision: z
      .string()
      .regex(/^\d{1,9}$/, "It must be a whole number")
      .transform(Number)
      .optional(),
    /** Of a diff: the release on its old side. */
    from: z.string().optional(),
    /** The keys of graphs that this one is mapped to, separated by commas. */
    target: z
      .string()
      .transform((list) => unique(list.split(/[\s,]+/).filter(Boolean)))
      .default([]),
  })
  .refine(
    ({ format, target }) => format === "entities" || target.length <= Number(format === "sssom"),
    "target names one graph for the format sssom, or any number for entities, and no other format takes it",
  )
  .refine(
    ({ release, revision }) => release === undefined || revision === undefined,
    "give release or revision, not both",
  )
  .refine(
    ({ format, from }) => (format === "diff") === (from !== undefined),
    "the format diff needs from, and no other takes it",
  );

type ExportOptions = z.output<typeof ExportOptions>;

/** What is to be exported, and for whom. With no revision, it is the present. */
interface Subject {
  principal: Principal;
  graph: Graph;
  revision?: number;
  /** The name of the release that `revision` is of. */
  release?: string;
  from?: Release;
  targets: Graph[];
}

interface Exporter {
  extension: string;
  type: string;
  write(tx: Queryable, subject: Subject, services: Services): AsyncGenerator<string>;
  /** Whether it can give a release. The others are of the present alone. */
  isOfTaxonomy?: boolean;
}

async function taxonomyOf(tx: Queryable, { principal, graph, revision }: Subject): Promise<ExportedTaxonomy> {
  return readableTaxonomy(principal, await exportedTaxonomy(tx, { graphId: graph.id, revision }));
}

function ofTaxonomy(
  write: (taxonomy: ExportedTaxonomy) => AsyncGenerator<string>,
): Pick<Exporter, "write" | "isOfTaxonomy"> {
  return {
    isOfTaxonomy: true,
    async *write(tx, subject) {
      yield* write(await taxonomyOf(tx, subject));
    },
  };
}

type RdfWriter = (resources: AsyncIterable<Resource[]>) => AsyncGenerator<string>;

function ofEntities(write: RdfWriter): Pick<Exporter, "write"> {
  return { write: (tx, { graph }) => write(entityResources(tx, graph)) };
}

function ofLinkedData(write: RdfWriter): Pick<Exporter, "write" | "isOfTaxonomy"> {
  return {
    isOfTaxonomy: true,
    async *write(tx, subject) {
      yield* write(skosResources(await asLinkedData(tx, subject, await taxonomyOf(tx, subject))));
    },
  };
}

async function* writeMappings(tx: Queryable, subject: Subject): AsyncGenerator<string> {
  yield* writeSssom(await exportedMappingSet(tx, { ...subject, target: subject.targets.at(0)?.key }));
}

function writeEntities(tx: Queryable, { graph, targets }: Subject): AsyncGenerator<string> {
  return writeEntitySheet(tx, graph, targets);
}

function writeDocuments(tx: Queryable, { graph }: Subject): AsyncGenerator<string> {
  return writeDocumentLines(tx, graph);
}

async function* writeDiff(tx: Queryable, subject: Subject): AsyncGenerator<string> {
  const { principal, graph, revision = graph.revision, from } = subject;
  yield* writeDiffSheet(readableDiff(principal, await diffOf(tx, graph.id, from?.revision ?? revision, revision)));
}

async function* writeWholeGraph(tx: Queryable, { principal, graph }: Subject): AsyncGenerator<string> {
  await requireWholeGraph(tx, principal, graph);
  yield* writeArchive(tx, graph);
}

const EXPORTERS = new Map<string, Exporter>([
  ["csv", { extension: "csv", type: "text/csv", ...ofTaxonomy(writeTaxonomySheet) }],
  ["paths", { extension: "txt", type: "text/plain", ...ofTaxonomy(writePathList) }],
  ["turtle", { extension: "ttl", type: "text/turtle", ...ofLinkedData(writeTurtle) }],
  ["jsonld", { extension: "jsonld", type: "application/ld+json", ...ofLinkedData(writeJsonLd) }],
  ["sssom", { extension: "sssom.tsv", type: "text/tab-separated-values", write: writeMappings, isOfTaxonomy: true }],
  ["diff", { extension: "diff.csv", type: "text/csv", write: writeDiff, isOfTaxonomy: true }],
  ["entities", { extension: "entities.csv", type: "text/csv", write: writeEntities }],
  ["entities-turtle", { extension: "entities.ttl", type: "text/turtle", ...ofEntities(writeTurtle) }],
  ["entities-jsonld", { extension: "entities.jsonld", type: "application/ld+json", ...ofEntities(writeJsonLd) }],
  ["documents", { extension: "documents.jsonl", type: "application/jsonl", write: writeDocuments }],
  ["queue", { extension: "queue.csv", type: "text/csv", write: writeQueueSheet }],
  ["archive", { extension: "taxograft.gz", type: "application/gzip", write: writeWholeGraph }],
]);

/**
 * Streams one state of the graph. `parameters` are text, as in a URL. `open` is called only once the export has begun
 * well, so that a refusal can still be answered.
 */
export async function exportGraph(
  caller: Services & { principal: Principal },
  graphKey: string,
  parameters: unknown,
  open: (file: { name: string; type: string }) => Writable,
): Promise<void> {
  const options = checkedOptions(ExportOptions, parameters, "export");
  const { format, release, revision } = options;
  const exporter = EXPORTERS.get(format);
  if (!exporter)
    throw new Refusal(
      "INVALID",
      `${quoted(format)} is not a format. Choose from: ${[...EXPORTERS.keys()].join(", ")}.`,
    );
  if (!exporter.isOfTaxonomy || revision !== undefined) requireRole(caller.principal, "READER", "That export");
  if (!exporter.isOfTaxonomy && (release ?? revision) !== undefined)
    throw new Refusal("INVALID", `The format ${format} is of the present, and takes no release or revision.`);

  await inSnapshot(caller.db, async (tx) => {
    const subject = await subjectOf(tx, caller.principal, graphKey, options);
    const pieces = exporter.write(tx, subject, caller);
    const first = await pieces.next();
    const source = Readable.from(pieces);
    source.push(first.value);
    const target = open({ name: `${graphKey}.${exporter.extension}`, type: exporter.type });
    await (format === "archive"
      ? pipeline(source, createGzip({ level: GZIP_LEVEL }), target)
      : pipeline(source, target));
  });
}

async function subjectOf(
  tx: Queryable,
  principal: Principal,
  graphKey: string,
  options: ExportOptions,
): Promise<Subject> {
  requireGraphAccess(principal, graphKey, await findGraph(tx, graphKey));
  const graph = await requireGraph(tx, graphKey);
  async function named(name: string): Promise<Release> {
    const release = readableRelease(principal, (await queryRows<Release>(tx, releaseNamed(graph.id, name))).at(0));
    if (!release) throw noSuchRelease(graphKey, name);
    return release;
  }
  const name = options.release ?? (principal?.role === "VIEWER" ? PUBLISHED : undefined);
  const release = name === undefined ? undefined : await named(name);
  const revision = release?.revision ?? options.revision;
  if (revision !== undefined && revision > graph.revision)
    throw new Refusal("NOT_FOUND", `There is no revision ${revision}: the graph is at ${graph.revision}.`);
  const from = options.from === undefined ? undefined : await named(options.from);
  const targets = await requireTargets(tx, { principal, graph }, options.target);
  return { principal, graph, revision, release: release?.name, from, targets };
}
