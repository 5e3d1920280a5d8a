import { beforeAll, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer({ TAXOGRAFT_MAX_ANSWER_MB: "2" });
const TEXT = "word ".repeat(100_000).trim();
const aliases = (count, field) => Array.from({ length: count }, (_, index) => `a${index}: ${field(index)}`).join(" ");
const TOO_COSTLY = { code: "TOO_COSTLY", message: expect.stringContaining("answer is past the limit") };

let graph;
beforeAll(async () => {
  graph = await api.createGraph();
  const documents = Array.from({ length: 12 }, (_, id) => ({ id, text: `${TEXT} ${id}` }));
  await api.importLines(graph, "documents", documents);
});

it("refuses one long text under many aliases, over both transports", async () => {
  const selection = `documents(first: 1) { nodes { ${aliases(1000, () => "text")} } }`;
  await expect(api.graph(graph, selection)).rejects.toMatchObject(TOO_COSTLY);
  await expect(api.subscribe(`{ graph(key: "${graph}") { ${selection} } }`).next()).rejects.toMatchObject(TOO_COSTLY);
});

it("stops reading once a request has read too much, and serves the next", async () => {
  const pages = aliases(40, (index) => `documents(first: ${index + 1}) { nodes { text } }`);
  await expect(api.graph(graph, pages)).rejects.toMatchObject({
    code: "TOO_COSTLY",
    message: expect.stringContaining("limit on its size"),
  });
  const { documents } = await api.graph(graph, "documents(first: 2) { nodes { text } }");
  expect(documents.nodes).toEqual([{ text: `${TEXT} 0` }, { text: `${TEXT} 1` }]);
});

it("lists documents whose texts together are past the limit", async () => {
  expect((await api.graph(graph, "documents { nodes { key } }")).documents.nodes).toHaveLength(12);
});
