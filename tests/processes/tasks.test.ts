import { expect, it } from "vitest";
import { RecentlyUsed } from "../../src/common/recently-used.js";
import { Refusal } from "../../src/common/refusal.js";
import { TaskProcess } from "../../src/processes/task-process.js";

it("fails a task whose process cannot start, and lives on", async () => {
  const { execPath } = process;
  const host = new TaskProcess({ entry: "ml/host/child.js", onLost: (cause) => new Refusal("BUSY", cause) });
  const request = { task: "groupSpellings", input: ["Mug", "mugs"] };
  process.execPath = "/nowhere/node";
  const failing = host.run(request, {});
  process.execPath = execPath;
  await expect(failing).rejects.toThrow("ENOENT");
  expect(await host.run(request, {})).toEqual([[0, 1]]);
  host.stop();
});

it("drops no model that a paused task is still using", async () => {
  const dropped = [];
  const models = new RecentlyUsed(1, (name) => dropped.push(name));
  const use = (name, work) => models.lend(name, async () => name, work);
  await use("slow", async () => {
    for (const name of ["a", "b"]) await use(name, async () => undefined);
    expect(dropped).toEqual(["a", "b"]);
  });
  await use("c", async () => undefined);
  expect(dropped).toEqual(["a", "b", "slow"]);
});
