import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { quoted, Refusal } from "../common/refusal.js";
import { type Graph, inSnapshot, type Queryable } from "../db/database.js";
import type { ExportedTaxonomy } from "../formats/records.js";
import { writePathList } from "../formats/taxonomy/path-list.js";
import { writeJsonLd, writeTurtle } from "../formats/taxonomy/rdf-output.js";
import { writeTaxonomySheet } from "../formats/taxonomy/sheet-output.js";
import { exportedTaxonomy } from "../graph/export-taxonomy.js";
import { requireGraph } from "../graph/graphs.js";
import type { Services } from "../suggestions/services.js";
import { writeArchive } from "./archive.js";
import { writeEntitySheet } from "./entity-sheet.js";
import { writeQueueSheet } from "./queue-sheet.js";

type Write = (tx: Queryable, graph: Graph, services: Services) => AsyncGenerator<string>;

function ofTaxonomy(write: (taxonomy: ExportedTaxonomy) => AsyncGenerator<string>): Write {
  return async function* (tx, graph) {
    yield* write(await exportedTaxonomy(tx, graph.id));
  };
}

const EXPORTS = new Map<string, { extension: string; type: string; write: Write }>([
  ["csv", { extension: "csv", type: "text/csv", write: ofTaxonomy(writeTaxonomySheet) }],
  ["paths", { extension: "txt", type: "text/plain", write: ofTaxonomy(writePathList) }],
  ["turtle", { extension: "ttl", type: "text/turtle", write: ofTaxonomy(writeTurtle) }],
  ["jsonld", { extension: "jsonld", type: "application/ld+json", write: ofTaxonomy(writeJsonLd) }],
  ["entities", { extension: "entities.csv", type: "text/csv", write: writeEntitySheet }],
  ["queue", { extension: "queue.csv", type: "text/csv", write: writeQueueSheet }],
  ["archive", { extension: "taxograft.gz", type: "application/gzip", write: writeArchive }],
]);

/** Streams one state of the graph. `open` is called only once the export has begun well, so that a refusal can still be answered. */
export async function exportGraph(
  services: Services,
  graphKey: string,
  format: string,
  open: (file: { name: string; type: string }) => Writable,
): Promise<void> {
  const exporter = EXPORTS.get(format);
  if (!exporter)
    throw new Refusal("INVALID", `${quoted(format)} is not a format. Choose from: ${[...EXPORTS.keys()].join(", ")}.`);
  await inSnapshot(services.db, async (tx) => {
    const graph = await requireGraph(tx, graphKey);
    const pieces = exporter.write(tx, graph, services);
    const first = await pieces.next();
    const source = Readable.from(pieces);
    source.push(first.value);
    const target = open({ name: `${graph.key}.${exporter.extension}`, type: exporter.type });
    await (format === "archive" ? pipeline(source, createGzip({ level: 3 }), target) : pipeline(source, target));
  });
}
