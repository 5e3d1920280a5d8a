// Each file of tests/cases/layouts gives what expected.json says.
import { expect, it } from "vitest";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

it.each(Object.entries(readCase("layouts", "expected.json")))(
  "%s",
  async (filename, { concepts, edges, under = [], samples = [], warning }) => {
    const graph = await api.createGraph();
    const { report } = succeeded(await api.import(graph, readCase("layouts", filename), { filename }));
    const found = await api.graph(
      graph,
      "conceptCount edgeCount concepts { nodes { key label parents { nodes { label } } } }",
    );
    const nodes = found.concepts.nodes.map((node) => ({
      ...node,
      parents: node.parents.nodes.map(({ label }) => label),
    }));
    expect([found.conceptCount, found.edgeCount]).toEqual([concepts, edges]);
    expect(nodes).toEqual(expect.arrayContaining(samples));
    expect(nodes.flatMap(({ label, parents }) => parents.map((parent) => `${parent} > ${label}`))).toEqual(
      expect.arrayContaining(under),
    );
    if (warning) expect(JSON.stringify(report.warnings)).toContain(warning);
  },
);
