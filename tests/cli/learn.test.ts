import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { useCommands } from "./use-commands.js";

const api = useServer();
const { home, file, run } = useCommands(api);

const articles = join(home, "articles");
mkdirSync(articles);
file("articles/orchard.md", "# Fruit\n\nIn spring, Margaret Smith planted apples, pears, **apricots** and plums.");
file("articles/market.html", "<title>Market</title><p>Dried apricots sell well, says Margaret Smith.</p>");

async function queueOf(graph) {
  const fields = `... on TagSuggestion { concept { key } } ... on EntitySuggestion { name } ... on ParentSuggestion { label }`;
  return (await api.graph(graph, `reviewQueue(first: 100) { nodes { ${fields} } }`)).reviewQueue.nodes;
}

it("leaves a folder's tags, entities and new concepts in the queue, once", async () => {
  const graph = await api.createGraph(GROCERIES);
  expect(await run("learn", graph, articles)).toMatchObject({ code: 0, stdout: expect.stringContaining("2 created") });
  const queue = await queueOf(graph);
  expect(queue).toEqual(
    expect.arrayContaining([{ concept: { key: "fruit" } }, { name: "Margaret Smith" }, { label: "apricot" }]),
  );

  expect((await run("learn", graph, articles)).stdout).toContain("2 unchanged");
  expect((await queueOf(graph)).filter(({ name }) => name === "Margaret Smith")).toHaveLength(1);
});

it("finds the names for a graph that has no concepts, and says why it does no more", async () => {
  const { code, stdout } = await run("learn", "new-graph", articles);
  expect(code).toBe(1);
  expect(stdout).toMatch(/Terms\n.*no concepts/);
  expect(await queueOf("new-graph")).toEqual([{ name: "Margaret Smith" }]);
});
