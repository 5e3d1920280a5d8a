import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { range } from "../dist/common/collections.js";
import { dataPath, median, peakGigabytes, readLines, report, seconds, withServer } from "./harness.js";

const RENAMES = ["Danube", "telescope", "Isaac Newton", "copper", "Peru"];

/** Imports the names and then the corpus, and times the marking from the end of that import. */
async function mark(api, names, documents) {
  const graph = await api.createGraph();
  await api.importLines(
    graph,
    "entities",
    names.map((name) => ({ name })),
  );
  const importing = await seconds(() => api.importLines(graph, "documents", documents));
  return { graph, importing, marking: await seconds(() => api.marked(graph)) };
}

export function marking() {
  const lines = gunzipSync(readFileSync(dataPath("expansion", "wikipedia", "corpus.jsonl.gz"))).toString();
  const documents = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const names = readLines("expansion", "wikipedia", "entities.txt");
  const few = range(1000).map((place) => names[Math.floor((place * names.length) / 1000)]);
  // Each further label is two real names, so the corpus keeps starting labels that it does not finish.
  const many = [...few, ...range(99_000).map((place) => `${names[place % names.length]} ${few[place % 997]}`)];
  return withServer(async (server) => {
    const { api } = server;
    let all;
    const peak = await peakGigabytes(server, async () => (all = await mark(api, names, documents)));
    report("importing the corpus", all.importing, { unit: "s" });
    report(`marking ${names.length} names in it`, all.marking, { atMost: 60, unit: "s" });
    report("peak memory", peak, { atMost: 3, unit: "GB" });

    const { entity } = await api.commit("createEntity", { graph: all.graph, name: "Nobody" }, "entity { id }");
    await api.marked(all.graph);
    const times = [];
    for (const name of RENAMES) {
      await api.commit("updateEntity", { entityId: entity.id, name });
      times.push(await seconds(() => api.marked(all.graph)));
    }
    report("median marking after a rename", median(times), { unit: "s" });

    const [small, large] = [await mark(api, few, documents), await mark(api, many, documents)];
    report("marking 1,000 labels", small.marking, { unit: "s" });
    report("100,000 labels over 1,000", large.marking / small.marking, { atMost: 2 });
  });
}
