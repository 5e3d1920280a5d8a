import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();
const linesOf = (bytes) => String(bytes).trim().split("\n");

/** Its draft has a label and lacks a concept that its release does not. */
async function todaysLines() {
  const graph = await api.createGraph("id,parent,label\nfood,,Food\ntea,food,Thé\njam,food,Jam\nrye,food,Rye");
  await api.commit("createRelease", { graph, name: "v1", publish: true });
  await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "jam") });
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "rye"), label: "Unannounced" });
  return linesOf(gunzipSync(await api.export(graph, "archive")));
}

describe.each([
  [5, todaysLines],
  [
    4,
    async () =>
      (await todaysLines()).slice(0, -1).map((line) => line.replace(/"version":\d+,"graph"/, '"version":4,"graph"')),
  ],
  [1, () => linesOf(readFileSync(new URL("archive-v1.jsonl", import.meta.url)))],
])("an archive of version %i", (_, read) => {
  let lines;
  beforeAll(async () => (lines = await read()));

  it("is refused without its last lines, or without one in the middle, and leaves the graph empty", async () => {
    const damaged = [1, 2, lines.length - 2, lines.length - 1].map((length) => lines.slice(0, length));
    damaged.push(lines.filter((line) => !line.startsWith('{"table":"edges","rows"')));
    await Promise.all(
      damaged.map(async (kept) => {
        const graph = await api.createGraph();
        expect((await api.import(graph, gzipSync(kept.join("\n")))).error).toContain("The archive is incomplete");
        expect(await api.graph(graph)).toEqual({ conceptCount: 0, edgeCount: 0, revision: 0 });
      }),
    );
  });

  it("is read when it has been unpacked", async () => {
    const [packed, plain, edited] = [await api.createGraph(), await api.createGraph(), await api.createGraph()];
    succeeded(await api.import(packed, gzipSync(lines.join("\n"))));
    succeeded(await api.import(plain, lines.join("\n"), { kind: "archive" }));
    succeeded(await api.import(edited, `\ufeff${lines.join("\r\n")}\r\n\r\n`, { filename: "shop.taxograft" }));
    const content = "conceptCount revision concepts { nodes { key label } }";
    const expected = await api.graph(packed, content);
    expect(expected.conceptCount).toBe(3);
    for (const graph of [plain, edited]) expect(await api.graph(graph, content)).toEqual(expected);
  });
});
