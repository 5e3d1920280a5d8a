// The importer alone, given what a reader would say that a sheet covers.
import { expect, it } from "vitest";
import { Warnings } from "../../src/formats/records.js";
import { importTaxonomy } from "../../src/graph/importing/import-taxonomy.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();
const SHOP = "id,parent,label,synonyms\nfood,,Food,\nfruit,food,Fruit,Fruits\nfish,food,Fish,\nnuts,,Nuts,";
const DEFINITIONS = { parents: "none", textSlots: [{ kind: "DEFINITION" }], updatesOnly: true };

const record = (key, kind, value, parents = []) => ({ key, line: 2, texts: [{ kind, value }], parents });

/** With the rules that remove the most. */
async function importIntoShop(records, coverage) {
  const { graph, write } = await groceryQueue(api, SHOP);
  const file = { records, coverage, reading: { format: "sheet" } };
  const warnings = new Warnings();
  await write((writer) => importTaxonomy(writer, file, warnings, { parents: "replace", prune: true }));
  return {
    rows: String(await api.export(graph, "csv")),
    edges: await api.edges(graph),
    warnings: warnings.list().map(({ message }) => message),
  };
}

it("changes only what a partial sheet has columns for, and leaves out an unknown id", async () => {
  const records = [record("fruit", "DEFINITION", "Sweet"), record("frut", "DEFINITION", "Mistyped")];
  const { rows, edges, warnings } = await importIntoShop(records, DEFINITIONS);
  expect(rows).toMatch(/fruit,food,Fruit,Sweet,Fruits/);
  expect(rows).toContain("Nuts");
  expect(rows).not.toContain("Mistyped");
  expect(edges).toEqual(["food>fish", "food>fruit"]);
  expect(warnings).toEqual([expect.stringMatching(/no concept with the id "frut"/)]);
});

it("refuses a partial sheet that matches no concept", async () => {
  await expect(importIntoShop([record("x", "DEFINITION", "Sweet")], DEFINITIONS)).rejects.toThrow(/none of its ids/);
});

it("keeps the labels and the other concepts when a column of descriptions is read as definitions", async () => {
  const coverage = { parents: "none", textSlots: [], fallbackLabelHeader: "description" };
  const { rows, warnings } = await importIntoShop([record("fruit", "PREFERRED_LABEL", "Sweet")], coverage);
  expect(rows).toMatch(/fruit,food,Fruit,Sweet,Fruits/);
  expect(rows).toContain("Nuts");
  expect(warnings).toEqual([expect.stringMatching(/could hold labels or definitions/)]);
});

it("gives parents that were guessed from codes only to concepts that have none", async () => {
  const labelled = (key, parent) => record(key, "PREFERRED_LABEL", key, parent ? [{ key: parent }] : []);
  const records = [labelled("food"), labelled("fruit"), labelled("fish", "fruit"), labelled("nuts", "fruit")];
  const { edges } = await importIntoShop(records, { parents: "guessed" });
  expect(edges).toEqual(["food>fish", "food>fruit", "fruit>nuts"]);
});
