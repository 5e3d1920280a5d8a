import { SIGNAL_NAMES } from "../dist/ml/parents/settings.js";
import { succeeded } from "../tests/support/client.js";
import { medianSeconds, peakGigabytes, printFigures, report, seconds, withServer } from "./harness.js";
import { readTaxonomy, syntheticTaxonomy, toCsv } from "./taxonomies.js";

const VARIANTS = [
  {},
  { propagation: "GCN" },
  { positionEmbeddings: false },
  { propagation: "GCN", positionEmbeddings: false },
  { readout: "MEAN" },
  { readout: "CONCATENATION" },
  { matcher: "MLP" },
];

export async function scale() {
  const [small, large] = [await costsAt(10_000), await costsAt(100_000)];
  report("a query at 100,000 concepts over 10,000", large.query / small.query, { atMost: 3 });
  report("training time", large.training / small.training, { atMost: 12 });
  report("training memory", large.peak / small.peak, { atMost: 12 });
  report("peak memory at 100,000 concepts", large.peak, { atMost: 4, unit: "GB" });
}

function costsAt(size) {
  return withServer(async (server) => {
    const { api } = server;
    const concepts = syntheticTaxonomy(size + 200);
    const graph = await api.createGraph(toCsv(concepts.slice(0, size)));
    let training;
    // Early stopping would make the two sizes train for different numbers of epochs.
    const train = () => api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 2 } });
    const peak = await peakGigabytes(server, async () => (training = await seconds(train)));
    const ask = (index) =>
      api.ask("suggestParents", { graph, label: concepts[size + index].label }, "suggestions { parent { key } }");
    const costs = { training, peak, query: await medianSeconds(200, ask) };
    printFigures(`${size} concepts, in seconds and GB`, costs);
    return costs;
  });
}

/** What each signal and each TaxoExpan variant adds, on held-out training leaves of SemEval Food. */
export function signals() {
  return withServer(
    async ({ api }) => {
      const graph = await api.createGraph(toCsv(readTaxonomy("semeval16-food")));
      async function print(title, parentRanker) {
        const { job } = await api.commit("evaluatePlacement", { graph, parentRanker }, "job { id }");
        succeeded(await api.ended(job.id));
        const node = await api.node(job.id, "... on TrainingJob { evaluation { figures { examples hit1 mrr } } }");
        printFigures(title, node.evaluation.figures);
      }
      await print("the matcher", {});
      for (const left of SIGNAL_NAMES)
        await print(`without ${left}`, { signals: SIGNAL_NAMES.filter((name) => name !== left) });
      for (const variant of VARIANTS)
        await print(`TaxoExpan ${JSON.stringify(variant)}`, { ...variant, reranker: false, maxEpochs: 8 });
    },
    // That set was cut from WordNet.
    { TAXOGRAFT_LEXICON: "false" },
  );
}
