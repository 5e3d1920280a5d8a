// A mapping set in SSSOM/TSV as records, also as a spreadsheet saves it.
import { Readable } from "node:stream";
import { text as textOf } from "node:stream/consumers";
import { z } from "zod";
import { memoised } from "../../common/collections.js";
import type { ConceptMapping, MappingRelation } from "../../common/concept-mappings.js";
import { orRefusal, quoted, Refusal } from "../../common/refusal.js";
import { checkedText, cleanLabel, MAX_LENGTH } from "../../common/text.js";
import { bestDelimiter, readDelimited, type Row } from "../delimited.js";
import type { Warnings } from "../records.js";
import { cellAt, headerKey, widthOf } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import { compact } from "../taxonomy/vocabulary.js";
import { parseYaml } from "../yaml.js";
import { BUILT_IN_PREFIXES, PREDICATES } from "./terms.js";

const MAX_MAPPINGS = 1_000_000;
const SAMPLED_CHARACTERS = 65_536;
const REQUIRED = ["subject_id", "predicate_id", "object_id"];
/** Blank, or behind a number sign. A spreadsheet may have put quotes around it, and empty cells after it. */
const METADATA_LINE = /^("?#|[\s,;]*$)/;

/** By the predicate, in lower case. */
const RELATIONS = new Map<string, MappingRelation>([
  ...Object.entries(PREDICATES).flatMap(([relation, predicate]) =>
    relation === "NONE" ? [] : [[predicate.toLowerCase(), relation as MappingRelation] as const],
  ),
  ["owl:equivalentclass", "EXACT"],
  ["owl:sameas", "EXACT"],
  ["rdfs:subclassof", "BROAD"],
  ["sssom:superclassof", "NARROW"],
  // A cross-reference may mean anything, so nothing is to be filed by it.
  ["oboinowl:hasdbxref", "RELATED"],
]);

const Metadata = z.looseObject({ curie_map: z.record(z.string(), z.string()).nullish() });

/** The subject or the object of a row. */
export interface MappingEnd {
  /** As the file has it. */
  id: string;
  /** The same, if its prefix is not declared. */
  iri: string;
  label?: string;
  /** The IRI of its vocabulary. */
  source?: string;
  version?: string;
}

export interface MappingRecord extends Pick<ConceptMapping, "relation" | "madeBy" | "model" | "confidence"> {
  line: number;
  subject: MappingEnd;
  object: MappingEnd;
}

function isHeader(cells: readonly string[]): boolean {
  const keys = cells.map(headerKey);
  return REQUIRED.every((name) => keys.includes(headerKey(name)));
}

/** Whether a file starts as a mapping set does. All that tells is ASCII, so any encoding will do. */
export function isMappingSet(start: Uint8Array): boolean {
  const lines = Buffer.from(start)
    .toString("latin1")
    .replaceAll(/[\0\x80-\xff]/g, "")
    .split(/[\r\n]/);
  return isHeader(lines.find((line) => !METADATA_LINE.test(line))?.split(/[\t,;]/) ?? []);
}

export async function readSssom(file: SourceFile, warnings: Warnings): Promise<MappingRecord[]> {
  const lines = (await textOf(file.text())).split(/\r\n|\r|\n/);
  const skipped = lines.findIndex((line) => !METADATA_LINE.test(line));
  const table = lines.slice(skipped).join("\n");
  const head = table.slice(0, SAMPLED_CHARACTERS);
  const { delimiter, score } = bestDelimiter(head, (cells) => Number(isHeader(cells)), 1);
  if (score === 0)
    throw new Refusal("INVALID", `The file is no mapping set in SSSOM, whose header has ${REQUIRED.join(", ")}.`);
  const metadata = await metadataOf(lines.slice(0, skipped), delimiter);

  let read: ((row: Row) => MappingRecord | undefined) | undefined;
  const records: MappingRecord[] = [];
  // Blank lines stand for the metadata, so that the rows keep their numbers.
  const text = (): AsyncGenerator<string> => inPieces("\n".repeat(skipped), table);
  for await (const row of readDelimited({ head, text }, delimiter)) {
    if (widthOf(row) === 0) continue;
    try {
      const record = read?.(row);
      if (record) records.push(record);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warnings.loseRow(row.line, error.message);
    }
    read ??= rowReader(row, metadata, warnings);
    if (records.length > MAX_MAPPINGS)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_MAPPINGS} mappings.`);
  }
  return records;
}

async function metadataOf(lines: readonly string[], delimiter: string): Promise<z.output<typeof Metadata>> {
  const yaml = lines
    .map((line) => {
      let end = line.length;
      while (line[end - 1] === delimiter) end--;
      const cell = line.slice(0, end);
      return (cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell).slice(1);
    })
    .join("\n");
  // Without prefixes, these may be mere comments.
  const isNeeded = yaml.includes("curie_map");
  const parsed = await orRefusal(() => parseYaml({ text: () => inPieces(yaml) }));
  if (parsed instanceof Refusal && isNeeded) throw parsed;
  const metadata = Metadata.safeParse(parsed instanceof Refusal ? {} : parsed);
  if (!metadata.success && isNeeded) throw new Refusal("INVALID", "The curie_map must give each prefix one IRI.");
  return metadata.data ?? {};
}

async function* inPieces(...pieces: string[]): AsyncGenerator<string> {
  yield* Readable.from(pieces);
}

function rowReader(
  header: Row,
  metadata: z.output<typeof Metadata>,
  warnings: Warnings,
): (row: Row) => MappingRecord | undefined {
  const places = new Map(header.cells.map((cell, place) => [headerKey(cell), place]));
  const placeOf = memoised((slot: string) => places.get(headerKey(slot)));
  const namespaces = new Map(Object.entries({ ...metadata.curie_map, ...BUILT_IN_PREFIXES }));
  function expanded(id: string): string {
    const namespace = namespaces.get(id.slice(0, Math.max(0, id.indexOf(":"))));
    return checkedText(namespace ? namespace + id.slice(id.indexOf(":") + 1) : id, "id", MAX_LENGTH.label);
  }

  return (row) => {
    const cell = (slot: string): string => cellAt(row, placeOf(slot));
    const optional = (slot: string, text = cell(slot)): string | undefined =>
      text ? cleanLabel(text, slot) : undefined;
    /** The set may state these once for all its rows. */
    const shared = (slot: string): string | undefined =>
      optional(slot) ?? (typeof metadata[slot] === "string" ? optional(slot, metadata[slot]) : undefined);
    const end = (side: string): MappingEnd => {
      const id = checkedText(cell(`${side}_id`), `${side}_id`, MAX_LENGTH.label);
      const source = shared(`${side}_source`);
      const [label, version] = [optional(`${side}_label`), shared(`${side}_source_version`)];
      return { id, iri: expanded(id), label, source: source && expanded(source), version };
    };
    if (widthOf(row) > header.cells.length)
      throw new Refusal("INVALID", `The row has ${widthOf(row)} cells, and the header ${header.cells.length}.`);
    if (cell("predicate_modifier")) {
      warnings.note(row.line, "The row says that a mapping does not hold, which is not kept.");
      return undefined;
    }
    const predicate = checkedText(cell("predicate_id"), "predicate_id", MAX_LENGTH.label);
    const relation =
      RELATIONS.get(predicate.toLowerCase()) ?? RELATIONS.get(compact(expanded(predicate)).toLowerCase());
    if (!relation) throw new Refusal("INVALID", `${quoted(predicate)} is no predicate that a mapping here can have.`);
    return {
      line: row.line,
      subject: end("subject"),
      relation,
      object: end("object"),
      madeBy:
        optional("author_label") ?? optional("reviewer_label") ?? optional("author_id") ?? optional("reviewer_id"),
      model: shared("mapping_tool"),
      confidence: confidenceOf(cell("confidence")),
    };
  };
}

function confidenceOf(cell: string): number | undefined {
  if (!cell) return undefined;
  const confidence = Number(cell.replace(",", "."));
  if (confidence >= 0 && confidence <= 1) return confidence;
  throw new Refusal("INVALID", `The confidence ${quoted(cell)} is no number from 0 to 1.`);
}
