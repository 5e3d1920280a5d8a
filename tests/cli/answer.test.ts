import { expect, it } from "vitest";
import { listQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";
import { ENGLISH, GERMAN } from "../support/word-lists.js";
import { useCommands } from "./use-commands.js";

const api = useServer();
const { file, run } = useCommands(api);

it.each([
  ["--same-as", "Tatties = banana APPROVED"],
  ["--under", "Tatties under banana APPROVED"],
])("overrules a term's answers with %s", async (flag, approved) => {
  const { graph } = await tatties(api);
  await run("answer", graph, "tatties", flag, "banana");
  expect(await listQueue(api, graph, { status: "APPROVED" })).toEqual([approved]);
});

it("makes a graph in the file's language unless one is given, and warns of a list in another", async () => {
  const german = file("german.txt", GERMAN.join("\n"));
  const sheet = (labels) => file("sheet.csv", ["id,label", ...labels.map((label) => `${label},${label}`)].join("\n"));
  expect((await run("import", "found", sheet(GERMAN), "--no-train")).stdout).toContain("language becomes de");
  await run("import", "stated", sheet(ENGLISH), "--no-train", "--language", "en-GB");
  expect(await api.graph("stated", "language")).toEqual({ language: "en-GB" });
  expect((await run("import", "stated", german, "--kind", "terms")).stdout).toContain("The list seems to be in German");
});
