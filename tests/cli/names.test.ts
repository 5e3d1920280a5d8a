import { expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { run, file } = useCommands(api);

it("lists the names in a file, and queues those of the documents", async () => {
  const graph = await api.createGraph();
  const text = "Niels Bohr lived in Copenhagen. Bohr liked it.";
  const page = file("bohr.html", `<html><body><p>${text}</p></body></html>`);
  await api.commit("createDocument", { graph, text });
  const [found, missing, queued] = await Promise.all([
    run("names", graph, page),
    run("names", graph, `${page}.gone`),
    run("names", graph),
  ]);
  expect(found.stdout).toMatch(/Niels Bohr +│ person.*Copenhagen +│ place/s);
  expect(missing).toMatchObject(refused("There is no file"));
  expect(queued.stdout).toContain("Queued 2 names");
  expect((await run("review", graph, "--kind", "entity")).stdout).toContain("new person (2×), also Bohr");
});
