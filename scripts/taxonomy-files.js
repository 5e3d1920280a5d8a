// What the scripts that learn from taxonomies share.
import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { bestText, textsIn } from "../dist/common/concept-texts.js";
import { Warnings } from "../dist/formats/records.js";
import { SourceFile } from "../dist/formats/source-file.js";
import { ReadingOptions } from "../dist/formats/taxonomy/options.js";
import { readTaxonomy } from "../dist/formats/taxonomy/read-taxonomy.js";

export async function conceptsIn(path) {
  const file = await SourceFile.open(path, Readable.from([readFileSync(path)]));
  const records = (await readTaxonomy(file, ReadingOptions.parse({}), new Warnings())).records.filter(
    ({ deprecated, texts }) => !deprecated && bestText(texts, "PREFERRED_LABEL", ["en"]),
  );
  const ids = new Map(records.map(({ key }, id) => [key, id]));
  return records.map(({ texts, parents }, id) => ({
    id,
    label: bestText(texts, "PREFERRED_LABEL", ["en"]).value,
    definition: bestText(texts, "DEFINITION", ["en"])?.value,
    synonyms: textsIn(texts, ["ALTERNATIVE_LABEL"], "en"),
    parentIds: [...new Set(parents.flatMap(({ key }) => ids.get(key) ?? []))].filter((parentId) => parentId !== id),
  }));
}

export function writeWeights(folder, weights, name = "usual") {
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
  writeFileSync(`src/ml/${folder}/${name}-weights.json`, `${JSON.stringify(weights, rounded)}\n`);
}

export function weightsOf(network) {
  return Object.fromEntries(Object.entries(network.parameters.values()).map(([name, values]) => [name, [...values]]));
}
