import { expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { useCommands } from "./use-commands.js";

const api = useServer();
const { run, json } = useCommands(api);

it("lists, searches, opens and undoes changes", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.as("Zoë").commit("updateConcept", { conceptId: await api.conceptId(graph, "tea"), label: "chai" });
  expect((await json("history", graph, "--search", "zoë")).nodes).toMatchObject([{ revision: 2, actor: "Zoë" }]);
  expect((await run("history", graph, "2")).stdout).toMatch(/updated concept +│ chai +│ label.*│ tea +│ chai/);

  expect(await run("undo", graph, "1")).toMatchObject({ code: 1, output: expect.stringContaining("is in the way") });
  expect((await run("undo", graph, "2")).stdout).toContain("That is revision 3");
  expect((await run("history", graph, "--limit", "2")).stdout).toMatch(
    /undone in revision 3[^]*2 of 3 changes.*--after/,
  );
  expect(await run("history", graph, "9")).toMatchObject({ code: 1, output: expect.stringContaining("no revision 9") });
});
