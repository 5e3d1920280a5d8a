import { readTaxonomy } from "../../src/formats/taxonomy/read-taxonomy.js";
import { ReadingOptions } from "../../src/formats/taxonomy/options.js";
import { Warnings } from "../../src/formats/records.js";
import { SourceFile } from "../../src/formats/source-file.js";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";

/** Reads a taxonomy without a server. `tree` has "Parent > Child" for each edge and the label of each root, sorted. */
export async function readText(name, text, options = {}) {
  const warnings = new Warnings(options.strict);
  const file = await SourceFile.open(name, Readable.from([Buffer.from(text)]), options.encoding);
  const { records, reading, coverage, fields } = await readTaxonomy(file, ReadingOptions.parse(options), warnings);
  file.warnOfEncoding(warnings);
  const labels = new Map(
    records.map(({ key, texts }) => [key, texts.find(({ kind }) => kind === "PREFERRED_LABEL")?.value ?? key]),
  );
  const tree = records.flatMap(({ key, parents }) =>
    parents.length === 0
      ? labels.get(key)
      : [...new Set(parents.map((parent) => parent.key))].map((parent) => `${labels.get(parent)} > ${labels.get(key)}`),
  );
  const notes = warnings.list().map(({ message }) => message);
  return { records, reading, coverage, fields, tree: tree.sort(), notes: notes.join("\n") };
}

export function readImportCase(name, options) {
  return readText(name, readFileSync(new URL(`../cases/imports/${name}`, import.meta.url)), options);
}
