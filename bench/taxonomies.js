import { Random } from "../dist/ml/random.js";
import { readLines } from "./harness.js";

/** A placement data set without its test leaves, which no benchmark sees. */
export function readTaxonomy(name) {
  const table = (file) =>
    readLines("placement", name, file)
      .slice(1)
      .map((line) => line.split("\t"));
  const test = new Set(readLines("placement", name, "test.txt"));
  const concepts = new Map(
    table("concepts.tsv")
      .filter(([key]) => !test.has(key))
      .map(([key, label, definition], id) => [key, { id, label, definition: definition || null, parentIds: [] }]),
  );
  for (const [parent, child] of table("edges.tsv")) {
    const parentIds = concepts.get(child)?.parentIds;
    if (parentIds && !parentIds.includes(concepts.get(parent).id)) parentIds.push(concepts.get(parent).id);
  }
  return [...concepts.values()];
}

export function toCsv(concepts) {
  const quote = (text) => `"${(text ?? "").replaceAll('"', '""')}"`;
  const rows = concepts.flatMap(({ id, label, definition, parentIds }) =>
    (parentIds.length > 0 ? parentIds : [""]).map((parent) => [id, parent, quote(label), quote(definition)].join()),
  );
  return ["id,parent,label,definition", ...rows].join("\n");
}

/** A tree of any size with eight children to a concept. Its labels are made of real ones' words, at their own frequencies. */
export function syntheticTaxonomy(size) {
  const words = ["shopify-en", "mag-cs-wiki"].flatMap((name) =>
    readTaxonomy(name).flatMap(({ label }) => label.toLowerCase().match(/[a-z]{3,}/g) ?? []),
  );
  const random = new Random(1);
  const heads = [];
  return Array.from({ length: size }, (_, id) => {
    const parentIds = id < 8 ? [] : [(id >> 3) - 1];
    heads[id] = words[random.below(words.length)];
    const label = [words[random.below(words.length)], heads[id], ...parentIds.map((parent) => heads[parent])].join(" ");
    return { id, label, definition: null, parentIds };
  });
}
