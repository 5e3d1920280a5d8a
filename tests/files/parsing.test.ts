import { expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer({ TAXOGRAFT_MAX_PARSER_MB: "64" });

it("fails a file that uses up its parser's memory once, and reads the next", async () => {
  const graph = await api.createGraph();
  const nodes = Array.from({ length: 1_000_000 }, (_, id) => ({ "@id": `urn:${id}` }));
  const file = JSON.stringify({ "@context": {}, "@graph": nodes });
  expect(await api.import(graph, file, { filename: "large.jsonld" })).toMatchObject({
    status: "FAILED",
    error: expect.stringContaining("limit of 64 MB of memory"),
  });
  expect(await api.services.db.job.findMany({ select: { attempt: true } })).toEqual([{ attempt: 1 }]);
  expect((await api.import(graph, GROCERIES)).report.created).toBe(44);
});

it("stops parsing a corpus whose writing is refused", async () => {
  const graph = await api.createGraph();
  const lines = Array.from({ length: 9000 }, (_, id) => JSON.stringify({ id: Math.max(id, 1), text: `Text ${id}.` }));
  const options = { kind: "documents", filename: "corpus.jsonl" };
  expect((await api.import(graph, lines.join("\n"), { ...options, strict: "true" })).error).toContain("on line 1 too");
  expect((await api.import(graph, lines.join("\n"), options)).report.created).toBe(8999);
});
