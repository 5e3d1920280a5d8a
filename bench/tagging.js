import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { dataPath, medianSeconds, peakGigabytes, readLines, report, withServer } from "./harness.js";

const CONCEPTS = 20_000;
const LONGEST = 1_000_000;

/** Real articles end to end, under the fields of computer science. Each run reads another stretch, so that nothing is cached. */
export function tagging() {
  const corpus = gunzipSync(readFileSync(dataPath("expansion", "wikipedia", "corpus.jsonl.gz"))).toString();
  const paragraphs = corpus.split("\n", 10_000).map((line) => JSON.parse(line).text);
  const book = paragraphs.join("\n");
  const rows = readLines("placement", "mag-cs-wiki", "concepts.tsv")
    .slice(1, CONCEPTS + 1)
    .map((line) => line.split("\t"));

  return withServer(async (server) => {
    const { api } = server;
    const graph = await api.createGraph(["id,label", ...rows.map(([id, label]) => `${id},"${label}"`)].join("\n"));
    const tag = (length, run) => {
      const text = book.slice(run * LONGEST, run * LONGEST + length).toWellFormed();
      return api.ask("tagDocument", { graph, text }, "suggestions { confidence spans { start } }");
    };
    const times = [];
    const peak = await peakGigabytes(server, async () => {
      await tag(100, 0);
      for (const length of [LONGEST / 100, LONGEST / 10, LONGEST])
        times.push(await medianSeconds(3, (run) => tag(length, run)));
    });
    report("tagging 10,000 characters with 20,000 concepts", times[0], { unit: "s" });
    report("100,000 characters, over that", times[1] / times[0], { atMost: 12 });
    report("1,000,000 characters, over 100,000", times[2] / times[1], { atMost: 12 });
    report("peak memory", peak, { atMost: 3, unit: "GB" });
  });
}
