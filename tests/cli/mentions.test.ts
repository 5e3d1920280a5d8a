import { expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { run, json } = useCommands(api);

it("lists mentions, corrects one and resets it", async () => {
  const graph = await api.createGraph("id,label\nmice,Mice");
  await api.commit("createEntity", { graph, name: "Niels Bohr" });
  await api.commit("createDocument", { graph, key: "a", text: "He saw a mouse." });
  await run("mentions", "set", graph, "a", "0", "2", "--entity", "Niels Bohr");
  await run("mentions", "set", graph, "a", "9", "14", "--nothing");
  const [listed, unsaid] = await Promise.all([
    run("mentions", "list", graph, "--document", "a"),
    run("mentions", "set", graph, "a", "0", "2"),
  ]);
  expect(listed.stdout).toMatch(/Niels Bohr \(corrected\) +│ \[He\] saw a mouse.*1 of 1 mention/s);
  expect(unsaid).toMatchObject(refused("--nothing"));
  await run("mentions", "reset", graph, "a", "9", "14");
  expect((await json("mentions", "list", graph, "--concept", "mice")).nodes).toMatchObject([
    { span: { text: "mouse" } },
  ]);
});
