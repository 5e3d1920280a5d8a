import { expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const ROWS = [
  { name: "Mercury", description: "A small planet.", concepts: ["planet"], source: "atlas" },
  {
    name: "Mercury",
    description: "A liquid metal.",
    concepts: ["Metal", "liquid metal"],
    rejectedConcepts: ["liquid"],
    page: 4,
  },
];
const CSV =
  "Name;Description;Concepts;Rejected concepts\r\nMercury;A small planet.;planet;\r\nMercury;A liquid metal.;Metal | liquid metal;liquid\r\n";

it("keeps namesakes apart, reuses concepts, and warns once of other fields", async () => {
  const graph = await api.createGraph("id,label\nm,metal");
  const { report } = await api.importLines(graph, "entities", ROWS);
  expect(report).toMatchObject({
    created: 2,
    updated: 0,
    unchanged: 0,
    warnings: [{ line: null, message: expect.stringContaining('"source", "page"') }],
  });
  const { entities, conceptCount } = await api.graph(
    graph,
    "conceptCount entities { nodes { concepts { nodes { label } } } }",
  );
  expect(entities.nodes.map(({ concepts }) => concepts.nodes.map(({ label }) => label))).toEqual([
    ["planet"],
    ["liquid metal", "metal"],
  ]);
  expect(conceptCount).toBe(3);
});

it("reads a sheet as the same rows, and adds only what is new", async () => {
  const graph = await api.createGraph();
  await api.importLines(graph, "entities", [...ROWS, { name: "Venus" }]);
  expect((await api.import(graph, CSV, { kind: "entities" })).report).toMatchObject({
    created: 0,
    updated: 0,
    unchanged: 2,
  });
  expect((await api.graph(graph)).revision).toBe(1);
  const { report } = await api.importLines(graph, "entities", [{ name: "Venus", description: "A hot planet." }]);
  expect(report).toMatchObject({ created: 0, updated: 1 });
});

it.each([
  ['{"name": "A"}\n\n{"name": "B"', 3, "This is not valid JSON"],
  ['{"name": "A"}\n{"description": "B"}', 2, "The name is empty"],
  ['{"name": "A"}\n[]', 2, "This is not a JSON object"],
  ["name,price\nA,1\nB, large,2", 3, "The row has 3 cells"],
])("leaves out the bad row of %s, unless it is strict", async (file, line, cause) => {
  const graph = await api.createGraph();
  const { error } = await api.import(graph, file, { kind: "entities", strict: true });
  expect(error).toContain(`Line ${line}: ${cause}`);
  expect((await api.graph(graph)).revision).toBe(0);
  const { report } = await api.import(graph, file, { kind: "entities" });
  expect(report.created).toBe(1);
  expect(report.warnings).toContainEqual({ line, message: expect.stringContaining(cause) });
});
