// A sheet of items comes in, and goes back with the concepts suggested for each. Nothing is stored.
import { z } from "zod";
import { chunks, range, unique } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import type { Graph, Queryable } from "../db/database.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import type { ItemRow } from "../formats/items.js";
import { Warnings } from "../formats/records.js";
import type { Bytes } from "../formats/source-file.js";
import { ReadingOptions } from "../formats/taxonomy/options.js";
import { WordingOption } from "../formats/wording.js";
import { conceptByKey, conceptsById } from "../graph/concepts.js";
import { Ancestry } from "../graph/edges.js";
import { requireGraph } from "../graph/graphs.js";
import { servingClassifier } from "../models/classifier.js";
import { TERMS_PER_STEP } from "../suggestions/bulk-plan.js";
import type { Caller } from "../suggestions/services.js";
import { checkedOptions } from "./import-options.js";
import type { Parsers } from "./parsing/parsers.js";

const MAX_SUGGESTIONS = 10;
const ADDED_HEADERS = ["suggestedConcept", "suggestedKey", "confidence"];

const SheetOptions = z.strictObject({
  ...ReadingOptions.pick({ encoding: true, sheet: true, headerRow: true, labelColumn: true, definitionColumn: true })
    .shape,
  filename: z.string().max(255).default("items.csv"),
  /** The header of the feed's own categories. */
  categoryColumn: ReadingOptions.shape.labelColumn,
  wording: WordingOption,
  /** How many concepts each row gets. */
  limit: z.coerce.number().int().min(1).max(MAX_SUGGESTIONS).default(1),
  /** The key of the concept that the suggestions keep to. */
  under: z.string().optional(),
});

export interface ClassifiedSheet {
  filename: string;
  /** About how the file was read. */
  warnings: string[];
  pieces: AsyncGenerator<string>;
}

/** `parameters` are text, as in a URL. */
export async function classifySheet(
  caller: Caller & { parsers: Parsers },
  graphKey: string,
  parameters: unknown,
  bytes: Bytes,
): Promise<ClassifiedSheet> {
  const { limit, under, ...reading } = checkedOptions(SheetOptions, parameters, "classification");
  const graph = await requireGraph(caller.db, graphKey);
  if (graph.conceptCount === 0)
    throw new Refusal("INVALID", `The graph ${quoted(graph.key)} has no concepts to file items under.`);
  const subtreeId = under === undefined ? undefined : await idOfKey(caller.db, graph, under);
  const warnings = new Warnings(false);
  const upload = { bytes, options: { ...reading, kind: "items" as const }, warnings, signal: caller.signal };
  const { records: rows, headers = [] } = await caller.parsers.readAll<ItemRow>(upload);
  const { rank } = await servingClassifier({ ...caller, models: caller.models.neverBusy() }, graph);

  /** A row with no name gets none. */
  async function suggestedCells(batch: readonly ItemRow[]): Promise<Map<ItemRow, string[]>> {
    const named = batch.filter((row): row is ItemRow & { name: string } => row.name !== undefined);
    const items = named.map(({ name, description = null, category }) => ({ name, description, category }));
    const rankings = await rank(items, { limit, subtreeId });
    const ids = unique(rankings.flat().map(({ conceptId }) => conceptId));
    const cellsOfConcept = await pathsAndKeys(caller.db, ids);
    return new Map<ItemRow, string[]>(
      named.map((row, index) => [
        row,
        rankings[index].flatMap(({ conceptId, confidence }) => [...cellsOfConcept(conceptId), confidence.toFixed(3)]),
      ]),
    );
  }

  async function* pieces(): AsyncGenerator<string> {
    const addedHeaders = range(limit).flatMap((place) =>
      ADDED_HEADERS.map((name) => (place === 0 ? name : `${name}${place + 1}`)),
    );
    let opening = BYTE_ORDER_MARK + csvRows([[...headers, ...addedHeaders]]);
    for (const batch of chunks(rows, TERMS_PER_STEP)) {
      const addedCells = await suggestedCells(batch);
      const widened = batch.map((row) => [
        ...filled(row.cells, headers.length),
        ...filled(addedCells.get(row), addedHeaders.length),
      ]);
      yield opening + csvRows(widened, { keepsNumbers: true });
      opening = "";
    }
  }
  return {
    filename: `${reading.filename.replace(/\.\w+$/, "")}.classified.csv`,
    warnings: warnings.list().map(({ line, message }) => (line ? `Line ${line}: ${message}` : message)),
    pieces: pieces(),
  };
}

function filled(cells: readonly string[] | undefined, width: number): string[] {
  return range(width).map((place) => cells?.at(place) ?? "");
}

async function idOfKey(db: Queryable, graph: Graph, key: string): Promise<number> {
  const concept = await conceptByKey(db, graph.id, key);
  if (!concept) throw new Refusal("NOT_FOUND", `The graph has no concept with the key ${quoted(key)}.`);
  return concept.id;
}

/** A function from each concept to a path down to it, and its key. */
async function pathsAndKeys(db: Queryable, ids: readonly number[]): Promise<(id: number) => [string, string]> {
  const ancestry = await Ancestry.above(db, ids);
  const pathOf = (id: number): number[] => {
    const path = [id];
    for (let above = ancestry.parentsOf(id); above.length > 0; above = ancestry.parentsOf(path[0]))
      path.unshift(above[0]);
    return path;
  };
  const concepts = await conceptsById(db, unique(ids.flatMap(pathOf)));
  return (id) => {
    const labels = pathOf(id).map((step) => concepts.get(step)?.label);
    return [labels.join(" > "), concepts.get(id)?.key ?? ""];
  };
}
