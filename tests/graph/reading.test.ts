import pg from "pg";
import { describe, expect, it, vi } from "vitest";
import { readCase } from "../support/cases.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();

async function rootPages(graph, first, betweenPages = () => undefined) {
  const pages = [];
  for (let after = null, more = true; more; await betweenPages()) {
    const selection = `roots(first: ${first}, after: ${JSON.stringify(after)}) { nodes { key } pageInfo { endCursor hasNextPage } }`;
    const { nodes, pageInfo } = (await api.graph(graph, selection)).roots;
    pages.push(nodes.map(({ key }) => key));
    [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
  }
  return pages;
}

describe("cursor-ties, over concepts", () => {
  const { pageSize, suggestions } = readCase("cursor-ties", "input.json");
  const csv = [
    "id,label",
    ...suggestions.map(({ key, score }) => `${key},${Math.round(10 - score * 10)} points off`),
  ].join("\n");
  const expected = [["s1", "s2"], ["s3", "s4"], ["s5", "s6"], ["s7"]];

  it("visits each of the equal labels once", async () => {
    expect(await rootPages(await api.createGraph(csv), pageSize)).toEqual(expected);
  });

  it("goes on when the cursor's own row has left the list", async () => {
    const graph = await api.createGraph(csv);
    const parentId = await api.conceptId(graph, "s1");
    const lastOfPage = ["s2", "s4", "s6", "s7"];
    const leave = async () =>
      api.commit("addEdge", { parentId, childId: await api.conceptId(graph, lastOfPage.shift()) });
    expect(await rootPages(graph, pageSize, leave)).toEqual(expected);
  });
});

it("sorts as the graph's language does, with numbers in numeric order", async () => {
  const csv = ["id,label", ...["Zebra", "Äpple", "bay 10", "Bay 9"].map((label) => `${label},${label}`)].join("\n");
  expect((await rootPages(await api.createGraph(csv, "de"), 1)).flat()).toEqual(["Äpple", "Bay 9", "bay 10", "Zebra"]);
  expect((await rootPages(await api.createGraph(csv, "sv"), 3)).flat()).toEqual(["Bay 9", "bay 10", "Zebra", "Äpple"]);
});

describe.each([
  ["only the graph's revision, once it is in memory", {}, 1],
  ["the graph, each of four levels and three manual orders, if it does not fit", { TAXOGRAFT_MAX_MEMORY_MB: "0" }, 8],
])("a nested query", (what, settings, count) => {
  const server = useServer(settings);

  it(`reads ${what}`, async () => {
    const graph = await server.createGraph(GROCERIES);
    await server.graph(graph, "roots { totalCount }");
    const spy = vi.spyOn(pg.Client.prototype, "query");
    const { roots } = await server.graph(
      graph,
      "roots(first: 5) { nodes { children { nodes { children { nodes { definition parents { nodes { key } } } } } } } }",
    );
    const statements = spy.mock.calls
      .map(([query]) => query.text ?? query)
      .filter((text) => !/pgboss|api_keys/.test(text));
    spy.mockRestore();
    expect(roots.nodes[0].children.nodes.flatMap((aisle) => aisle.children.nodes)).toHaveLength(38);
    expect(statements).toHaveLength(count);
  });
});

it("counts a whole list, whatever the page", async () => {
  const graph = await api.createGraph(GROCERIES);
  const { children } = await api.concept(graph, "fruit", "children(first: 2) { totalCount edges { node { label } } }");
  expect(children).toEqual({ totalCount: 9, edges: [{ node: { label: "apple" } }, { node: { label: "banana" } }] });
});

it("finds any node by its id, and null for anything else", async () => {
  const graph = await api.createGraph(GROCERIES);
  const { id, parentEdges } = await api.concept(graph, "apple", "id parentEdges { nodes { id } }");
  expect(await api.node(id, "id ... on Concept { key }")).toEqual({ id, key: "apple" });
  expect(await api.node(parentEdges.nodes[0].id, "... on Edge { origin }")).toEqual({ origin: "IMPORTED" });
  expect(await api.node((await api.graph(graph, "id")).id, "__typename")).toEqual({ __typename: "Graph" });
  for (const junk of ["", btoa("Concept:99999999999"), btoa("Db:1")]) expect(await api.node(junk, "id")).toBeNull();
  expect(await api.graph("no\0where")).toBeNull();
});

it.each(["first: -1", "first: 1001", 'after: "junk"', `after: "${btoa("[1,2]")}"`])(
  "refuses the page %s",
  async (page) => {
    await expect(api.graph(await api.createGraph(), `roots(${page}) { nodes { id } }`)).rejects.toMatchObject({
      code: "INVALID",
    });
  },
);
