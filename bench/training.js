import { setTimeout as sleep } from "node:timers/promises";
import * as tf from "@tensorflow/tfjs-core";
import { trainingBatches } from "../dist/ml/parents/taxoexpan/self-supervision.js";
import { DEFAULT_TAXOEXPAN } from "../dist/ml/parents/settings.js";
import { TaxoExpan } from "../dist/ml/parents/taxoexpan/taxoexpan.js";
import { Taxonomy } from "../dist/ml/parents/taxonomy/taxonomy.js";
import { trainOnBatch } from "../dist/ml/parents/taxoexpan/train-taxoexpan.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { normalise } from "../dist/ml/vectors.js";
import { succeeded } from "../tests/support/client.js";
import { median, peakGigabytes, report, seconds, withServer } from "./harness.js";
import { reportReview } from "./review.js";
import { readTaxonomy, toCsv } from "./taxonomies.js";

const WIDTH = 384;
const QUERIES = 1024;
const CHANGED_SHARE = 0.01;
const TREE =
  "roots(first: 10) { nodes { label children(first: 10) { nodes { label children(first: 10) { nodes { label } } } } } }";

export async function batching() {
  console.log(`  backend: ${(await startBackend()).name}`);
  const random = new Random(1);
  // The values of the vectors do not affect the time.
  const vector = () => normalise(new Float32Array(WIDTH).map(() => random.normal()));
  const taxonomy = new Taxonomy(readTaxonomy("shopify-en").map((concept) => ({ ...concept, vector: vector() })));
  const train = (negatives) => {
    const [network, optimiser] = [new TaxoExpan(WIDTH, DEFAULT_TAXOEXPAN), tf.train.adam()];
    let queries = 0;
    for (const batch of trainingBatches(taxonomy, negatives, random)) {
      trainOnBatch(network, optimiser, batch, random);
      if ((queries += batch.queries.length) >= QUERIES) return;
    }
  };
  train("SHARED");
  const ratio = (await seconds(() => train("PRIVATE"))) / (await seconds(() => train("SHARED")));
  report("speed of shared anchors over private egonets", ratio, { atLeast: 8 });
}

export function training() {
  return withServer(async (server) => {
    const { api } = server;
    const concepts = readTaxonomy("shopify-en");
    const graph = await api.createGraph(toCsv(concepts));
    const readWhile = async (goOn) => {
      const times = [];
      for (; goOn(times); await sleep(100)) times.push(await seconds(() => api.graph(graph, TREE)));
      return median(times);
    };
    let busy, job;
    const started = performance.now();
    const ended = api.ended(await api.startTraining(graph)).then((result) => (job = result));
    const peak = await peakGigabytes(server, async () => (busy = await readWhile(() => !job)));
    succeeded(await ended);
    const firstSeconds = (performance.now() - started) / 1000;
    report("training on shopify-en", firstSeconds / 60, { atMost: 10, unit: "min" });
    const idle = await readWhile((times) => times.length < 100);
    report("median read during training over idle", busy / idle, { atMost: 3 });
    report("peak memory", peak, { atMost: 2, unit: "GB" });
    await renameSome(api, graph, Math.ceil(CHANGED_SHARE * concepts.length));
    const again = await seconds(() => api.train(graph, "PARENT_RANKER"));
    report("training again after 1% of the concepts change, over the first time", again / firstSeconds, {
      atMost: 1 / 3,
    });
    await reportReview(api, graph);
  });
}

async function renameSome(api, graph, count) {
  const { concepts } = await api.graph(graph, `concepts(first: ${count}) { nodes { id label } }`);
  for (const { id, label } of concepts.nodes)
    await api.commit("updateConcept", { conceptId: id, label: `Other ${label}` });
}
