// What one graph's heavy work does to another graph on the same server.
import { setTimeout as sleep } from "node:timers/promises";
import { succeeded } from "../tests/support/client.js";
import { GROCERIES } from "../tests/support/groceries.js";
import { median, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const TOLERATED = { timesIdle: 5, seconds: 0.5 };
const PAUSE_MS = 150;

export function neighbours() {
  return withServer(async ({ api }) => {
    const quiet = await api.createGraph(GROCERIES);
    const conceptId = await api.conceptId(quiet, "apple");
    let edits = 0;
    const probes = {
      read: () => api.graph(quiet, "roots { nodes { label children { nodes { label } } } }"),
      write: () => api.commit("updateConcept", { conceptId, definition: `Edit ${++edits}` }),
      "model call": () => place(api, quiet),
    };
    await place(api, quiet);
    const idle = await timesDuring(probes, () => sleep(5000));

    for (const [title, prepare] of Object.entries(LOADS)) {
      const load = await prepare(api);
      let elapsed;
      const times = await timesDuring(probes, async () => (elapsed = await seconds(load)));
      report(title, elapsed, { unit: "s" });
      for (const name of Object.keys(probes)) {
        const atMost = Math.max(TOLERATED.seconds, TOLERATED.timesIdle * median(idle[name]));
        report(`  the slowest ${name} meanwhile`, Math.max(...times[name]), { atMost, unit: "s" });
      }
    }
  });
}

/** Each prepares its input, and returns the work itself. */
const LOADS = {
  async "25 edits to a graph that imports 100,000 concepts"(api) {
    const graph = await api.createGraph();
    const file = Buffer.from(toCsv(syntheticTaxonomy(100_000)));
    return async () => {
      const { jobId } = (await api.upload(graph, file)).body;
      while ((await api.job(jobId, "stage")).stage !== "writing") await sleep(100);
      await Promise.all(Array.from({ length: 25 }, (_, id) => api.commit("createConcept", { graph, label: `n${id}` })));
      succeeded(await api.ended(jobId));
    };
  },
  async "a first placement on 3,000 untrained concepts"(api) {
    const graph = await api.createGraph(toCsv(syntheticTaxonomy(3000)));
    return () => place(api, graph);
  },
  async "importing 42 MB of JSON-LD"(api) {
    const graph = await api.createGraph();
    const file = Buffer.from(jsonLd(42 * 2 ** 20));
    return async () => succeeded(await api.import(graph, file, { filename: "large.jsonld" }));
  },
};

function place(api, graph) {
  return api.ask("suggestParents", { graph, label: "green pears" }, "suggestions { confidence }");
}

/** Calls each probe again and again, side by side, until the work ends. */
async function timesDuring(probes, work) {
  let hasEnded = false;
  const times = Object.fromEntries(Object.keys(probes).map((name) => [name, []]));
  const probing = Object.entries(probes).map(async ([name, probe]) => {
    for (; !hasEnded; await sleep(PAUSE_MS)) times[name].push(await seconds(probe));
  });
  await Promise.all([work().finally(() => (hasEnded = true)), ...probing]);
  return times;
}

function jsonLd(bytes) {
  const nodes = [];
  let size = 0;
  for (const { id, label, parentIds } of syntheticTaxonomy(300_000)) {
    const broader = parentIds.map((parent) => ({ "@id": `https://example.org/concepts/${parent}` }));
    const node = JSON.stringify({
      "@id": `https://example.org/concepts/${id}`,
      "@type": "Concept",
      prefLabel: label,
      broader,
    });
    size += node.length + 1;
    if (size > bytes) break;
    nodes.push(node);
  }
  return `{"@context":{"@vocab":"http://www.w3.org/2004/02/skos/core#"},"@graph":[${nodes}]}`;
}
