import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { mean } from "../dist/common/collections.js";
import { calibrationError } from "../dist/ml/probability/calibration.js";
import { averagePrecision, judged } from "../scripts/expansion-classes.js";
import { dataPath, median, peakGigabytes, printFigures, readLines, report, seconds, withServer } from "./harness.js";

const AS_IN_THE_PAPER = {
  guidance: "STRICT",
  scoring: "PAPER",
  nameGeneration: "EVERY_ROUND",
  evidence: "MENTIONS",
  classFit: "PAPER",
  ranking: "ORDER_ADDED",
};
const ABLATIONS = [
  {},
  { guidance: "NONE" },
  { guidance: "NO_FILTER" },
  { guidance: "STRICT" },
  { aggregator: "SCORE" },
  { scoring: "PAPER" },
  { scoring: "AUTHORS" },
  { classFit: "PAPER" },
  { ranking: "ORDER_ADDED" },
  { evidence: "MENTIONS" },
  { nameGeneration: "ONCE" },
  { nameGeneration: "EVERY_ROUND" },
  AS_IN_THE_PAPER,
  { ...AS_IN_THE_PAPER, guidance: "NO_FILTER" },
  { ...AS_IN_THE_PAPER, guidance: "NONE" },
];

const QUERIES = () => readLines("expansion", "wikipedia", "validation.jsonl").map((line) => JSON.parse(line));

async function index(server, share) {
  const { api } = server;
  const graph = await api.createGraph();
  const lines = gunzipSync(readFileSync(dataPath("expansion", "wikipedia", "corpus.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  await api.importLines(
    graph,
    "entities",
    readLines("expansion", "wikipedia", "entities.txt").map((name) => ({ name })),
  );
  await api.importLines(
    graph,
    "documents",
    lines.filter((_, line) => line % (1 / share) === 0).map((line) => JSON.parse(line)),
  );
  let elapsed;
  const peak = await peakGigabytes(
    server,
    async () => (elapsed = await seconds(() => api.train(graph, "SET_EXPANDER"))),
  );
  return { graph, elapsed, peak };
}

const expand = (api, graph, input) => api.ask("expandSet", { graph, ...input }, "suggestions { name confidence }");

async function querySeconds(api, graph, queries) {
  await expand(api, graph, { seeds: ["oxygen"], limit: 1 }); // loads the index
  const times = [];
  for (const { seeds } of queries) times.push(await seconds(() => expand(api, graph, { seeds })));
  return times;
}

export function expansion() {
  return withServer(async (server) => {
    const { graph, elapsed, peak } = await index(server, 1);
    report("indexing the corpus", elapsed / 60, { atMost: 30, unit: "min" });
    report("peak memory", peak, { atMost: 3, unit: "GB" });
    const times = await querySeconds(server.api, graph, QUERIES());
    report("median query for 50 members", median(times), { atMost: 4, unit: "s" });
    report("indexing the whole corpus over a tenth of it", elapsed / (await index(server, 0.1)).elapsed, {
      atMost: 10,
    });
    await reportAblations(server.api, graph);
  });
}

/** On the validation classes, with two of each class's five seed sets. */
async function reportAblations(api, graph) {
  const queries = QUERIES().filter((_, place) => place % 5 < 2);
  for (const options of [...ABLATIONS, "given name"]) {
    const lists = [];
    for (const query of queries) {
      const variant = options === "given name" ? { className: query.class.replace("_", " ") } : { options };
      const limit = Math.min(70, 50 + query.ignore.length);
      const { suggestions } = await expand(api, graph, { seeds: query.seeds, limit, ...variant });
      lists.push(judged(suggestions, query).slice(0, 50));
    }
    const mapAt = (cut) => mean(lists.map((list, place) => averagePrecision(list, queries[place], cut)));
    printFigures(JSON.stringify(options), {
      map10: mapAt(10),
      map50: mapAt(50),
      calibrationError: calibrationError(lists.flat()),
    });
  }
}
