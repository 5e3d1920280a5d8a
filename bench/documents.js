import { gunzipSync } from "node:zlib";
import { readFileSync } from "node:fs";
import { succeeded } from "../tests/support/client.js";
import { dataPath, medianSeconds, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const SEARCHES = {
  "a rare word": "Pheidippides",
  "two words": "green tea",
  "the commonest word": "the",
  "a phrase": '"prime minister"',
};

/** Wikipedia's articles, each from its paragraphs. */
function articles() {
  const corpus = gunzipSync(readFileSync(dataPath("expansion", "wikipedia", "corpus.jsonl.gz"))).toString();
  const paragraphs = corpus
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const byTitle = Map.groupBy(paragraphs, ({ id }) => id.slice(0, id.lastIndexOf("#")));
  return Array.from(byTitle, ([id, own]) => ({
    id,
    title: id.replaceAll("_", " "),
    text: own.map(({ text }) => text).join("\n"),
  }));
}

export async function documents() {
  const all = articles();
  await withServer(async ({ api }) => {
    async function load(share) {
      const graph = await api.createGraph(toCsv(syntheticTaxonomy(200)));
      const { nodes } = (await api.graph(graph, "concepts(first: 200) { nodes { key } }")).concepts;
      const rows = all
        .slice(0, share * all.length)
        .map((row, index) => ({ ...row, concepts: [nodes[index % 200].key, nodes[index % 7].key] }));
      const body = rows.map((row) => JSON.stringify(row)).join("\n");
      const send = async () => succeeded(await api.import(graph, body, { kind: "documents", filename: "a.jsonl" }));
      return { graph, send, megabytes: Buffer.byteLength(body) / 2 ** 20, elapsed: await seconds(send) };
    }
    const [quarter, whole] = [await load(0.25), await load(1)];
    report(`importing ${all.length} articles of ${Math.round(whole.megabytes)} MB`, whole.elapsed, { unit: "s" });
    report(
      "its time for a megabyte, over that of a quarter of them",
      whole.elapsed / whole.megabytes / (quarter.elapsed / quarter.megabytes),
      { atMost: 1.5 },
    );
    report("importing them again, over the first time", (await seconds(whole.send)) / whole.elapsed, { atMost: 1 });
    const milliseconds = async (selection) => 1000 * (await medianSeconds(7, () => api.graph(whole.graph, selection)));
    for (const [name, text] of Object.entries(SEARCHES)) {
      const elapsed = await milliseconds(`documents(search: ${JSON.stringify(text)}) { totalCount nodes { title } }`);
      report(`searching for ${name}`, elapsed, { unit: "ms" });
    }
    report(
      "20 documents with their related ones",
      await milliseconds("documents { nodes { related { nodes { title } } } }"),
      { unit: "ms" },
    );
  });
}
