import { expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { file, run, json } = useCommands(api);

it("shows a merge in a dry run, and imports once each conflict is decided", async () => {
  const graph = await api.createGraph();
  const keys = ["a", "b", "c", "d", "e", "f"];
  const importing = (labels) => {
    const rows = keys.map((key, index) => `${key},${labels[index]}`);
    return ["import", graph, file("acme.csv", ["id,label", ...rows].join("\n")), "--source", "acme", "--no-train"];
  };
  await run(...importing(["A", "B", "C", "D", "E", "F"]));
  await api.import(graph, "id,label\na,A here\nb,B here\nc,C here\nd,D here\ne,E here");
  const update = importing(["A there", "B there", "C there", "D there", "E", "F there"]);

  const { stdout } = await run(...update, "--dry-run");
  expect(stdout).toMatch(/only upstream.*F there.*only here.*E here.*both sides.*A there.*4 conflicts are undecided/s);
  expect(await run(...update)).toMatchObject(refused("Nothing was imported"));

  const idOf = (key) => new RegExp(`│ ([\\da-f]{10}) │ ${key} `).exec(stdout)[1];
  const decisions = ["--ours", `${idOf("a")},${idOf("b")}`, "--ours", idOf("c")];
  const { merge } = await json(...update, ...decisions, "--theirs", idOf("d"), "--dry-run");
  expect(merge.conflicts.items.map(({ winner }) => winner)).toEqual(["ours", "ours", "ours", "theirs"]);
  expect((await run(...update, ...decisions, "--conflicts", "theirs")).stdout).toContain(
    'Merge with the source "acme": 1 taken from upstream, 1 kept from here, 4 conflicts.',
  );
  const { concepts } = await api.graph(graph, "concepts { nodes { label } }");
  expect(concepts.nodes.map(({ label }) => label)).toEqual([
    "A here",
    "B here",
    "C here",
    "D there",
    "E here",
    "F there",
  ]);
});

it("refuses a file whose dry run the graph has outrun, until there is another", async () => {
  const sheet = "id,label\na,Apples";
  const graph = await api.createGraph(sheet);
  const pruning = ["import", graph, file("fruit.csv", sheet), "--prune", "--no-train"];
  await run(...pruning, "--dry-run");
  await api.commit("createConcept", { graph, key: "b", label: "Bananas" });
  expect(await run(...pruning)).toMatchObject(refused("changed since the preview"));
  expect((await api.graph(graph)).conceptCount).toBe(2);

  expect(await json(...pruning, "--dry-run")).toMatchObject({ baseRevision: 2, preview: { removed: { count: 1 } } });
  expect((await run(...pruning)).code).toBe(0);
  expect((await run(...pruning)).code).toBe(0);
  expect(await run(...pruning, "--expected-revision", "2")).toMatchObject(refused("at revision 3, not 2"));
});

it("lists the sources, points out the likely one, and names parents by label", async () => {
  const graph = await api.createGraph();
  const sheet = "id,parent,label\n1,,Fruit\n2,,Vegetables\n3,,Salad\n4,1,Tomato";
  await api.import(graph, sheet, { source: "acme" });
  await api.import(graph, "id,parent,label\n4,2,Tomato\n5,,Mine");
  expect(await json("sources", graph)).toEqual([{ name: "acme", conceptCount: 4 }]);

  const preview = ["import", graph, file("acme.csv", sheet.replace("4,1", "4,3")), "--dry-run"];
  expect((await run(...preview, "--prune")).stdout).toMatch(/add --source acme to keep.*1 updated, 1 removed/s);
  expect((await run(...preview, "--source", "Acme")).stdout).toMatch(/parent │ Vegetables │ Salad +│ Fruit/);
  const { merge } = await json(...preview, "--source", "acme");
  expect(merge.conflicts.items).toMatchObject([{ base: ["1"], ours: ["2"], theirs: ["3"] }]);
});
