import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const HEADER = "id,parent,label\n";
const SHOP = `${HEADER}1,,Food\n2,1,Fruit\n3,1,Vegetables\n4,,Other\n5,3,Tomato\n6,1,Other`;
const TOYS = `${HEADER}t1,,Toys\nt2,t1,Kites`;

async function reportOf(graph, file, options, selection) {
  const { id } = succeeded(await api.import(graph, file, { train: false, ...options }));
  return (await api.job(id, `... on ImportJob { report { ${selection} } }`)).report;
}
const load = (graph, file, options) => reportOf(graph, file, options, "removed likelySource merge { source }");
const sourcesOf = async (graph) => (await api.graph(graph, "sources { name conceptCount }")).sources;

async function graphFrom(files) {
  const graph = await api.createGraph();
  for (const [source, file] of Object.entries(files)) await load(graph, file, { source });
  return graph;
}

it("lists a graph's sources, with what each last had", async () => {
  const graph = await graphFrom({ Toymaker: TOYS, acme: SHOP });
  await load(graph, SHOP.replace("\n6,1,Other", ""), { source: "acme" });
  expect(await sourcesOf(graph)).toEqual([
    { name: "acme", conceptCount: 5 },
    { name: "Toymaker", conceptCount: 2 },
  ]);
  expect(await sourcesOf(await api.createGraph(SHOP))).toEqual([]);
});

it("finds a source in any case or spacing, with the roles of its columns", async () => {
  const graph = await api.createGraph();
  await load(graph, "Ref,Wort\na,Apples\nb,Beans", { source: "acme foods", columns: "id,label" });
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "a"), label: "Our apples" });
  const { merge } = await load(graph, "Ref,Wort\na,Apples\nb,Broad beans", { source: "ACME  Foods" });
  expect(merge.source).toBe("acme foods");
  expect(await sourcesOf(graph)).toEqual([{ name: "acme foods", conceptCount: 2 }]);
  const { concepts } = await api.graph(graph, "concepts { nodes { label } }");
  expect(concepts.nodes.map(({ label }) => label).sort()).toEqual(["Broad beans", "Our apples"]);
});

it("keeps apart the sources of an earlier release that differ only in case", async () => {
  const original = await graphFrom({ acme: SHOP, toymaker: TOYS });
  const archive = String(gunzipSync(await api.export(original, "archive"))).replaceAll("toymaker", "Acme");
  const graph = await api.createGraph();
  succeeded(await api.import(graph, archive, { kind: "archive" }));
  const { revision } = await api.graph(graph, "revision");

  expect((await load(graph, TOYS, { source: "Acme" })).merge.source).toBe("Acme");
  expect((await load(graph, SHOP, { source: "acme" })).merge.source).toBe("acme");
  expect((await api.import(graph, SHOP, { source: "ACME" })).error).toContain('the source "acme" or "Acme"');
  expect(await api.graph(graph, "revision")).toEqual({ revision });
});

it("says which source a file is likely from, unless it is named", async () => {
  const graph = await graphFrom({ acme: SHOP, toymaker: TOYS });
  const likely = async (file, options) => (await load(graph, file, { dryRun: true, ...options })).likelySource;
  const next = `${SHOP}\n7,1,Fish`;
  expect(await likely(next)).toBe("acme");
  expect(await likely(next, { source: "Acme Ltd" })).toBe("acme");
  expect(await likely(next, { source: "Acme" })).toBeNull();
  expect(await likely(`${HEADER}1,,Food\n7,1,Fish`)).toBeNull();
  expect(await likely("id,definition\nt1,For play\nt2,They fly")).toBeNull();
});

it("names the other concepts in a merge by label, and namesakes by key too", async () => {
  const graph = await graphFrom({ acme: SHOP });
  await load(graph, `${HEADER}5,4,Tomato`);
  await api.commit("deprecateConcept", {
    conceptId: await api.conceptId(graph, "2"),
    replacementId: await api.conceptId(graph, "3"),
  });
  const { merge } = await reportOf(
    graph,
    SHOP.replace("5,3", "5,6"),
    { source: "acme", dryRun: true },
    `merge { kept { items(byLabel: true) { ours } }
      conflicts { items { base ours theirs } labelled: items(byLabel: true) { base ours theirs } } }`,
  );
  expect(merge.conflicts).toEqual({
    items: [{ base: ["3"], ours: ["4"], theirs: ["6"] }],
    labelled: [{ base: ["Vegetables"], ours: ["Other (4)"], theirs: ["Other (6)"] }],
  });
  expect(merge.kept.items).toContainEqual({ ours: ["replaced by Vegetables"] });
});

it("counts the concepts that an import removes", async () => {
  const graph = await api.createGraph(SHOP);
  expect((await load(graph, TOYS)).removed).toBe(0);
  expect((await load(graph, TOYS, { prune: true })).removed).toBe(6);
});
