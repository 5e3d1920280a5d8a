import { expect, it } from "vitest";
import { factsOf, physicists } from "../support/physicists.js";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { run } = useCommands(api);

it("edits and shows an entity's facts, and merges it", async () => {
  const { graph } = await physicists(api);
  const entity = (command, ...args) => run("entity", command, graph, ...args);
  await run("relations", "declare", graph, "met", "--entities");
  await entity("alias", "Heisenberg", "Rutherford", "Werner");
  await entity("id", "nb", "http://www.wikidata.org/entity/Q7085", "--remove");
  expect(await entity("relate", "Bohr", "met", "Rutherford")).toMatchObject(refused("Several entities go by"));
  await entity("relate", "Bohr", "met", "Ernest Rutherford", "--document", "life", "--quote", "under Rutherford");
  await entity("merge", "Werner", "nb");
  expect((await entity("show", "Werner")).stdout).toMatch(
    /Niels Bohr.*alias +│ Werner Heisenberg.*met +│ Ernest Rutherford.*“under Rutherford” \(life\)/s,
  );
  await entity("unrelate", "Ernest Rutherford", "met", "nb");
  expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject({ externalIds: [], relations: [] });
});

it("says that suggesting relations needs a language model", async () => {
  const { graph } = await physicists(api);
  expect(await run("relations", "suggest", graph, "life")).toMatchObject({
    ...refused("No language model is set"),
    code: 3,
  });
});
