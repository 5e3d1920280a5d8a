import { AnchorIndex } from "../dist/ml/parents/taxoexpan/anchor-index.js";
import { holdOutLeaves, placementFigures } from "../dist/ml/parents/evaluation.js";
import { featureNames } from "../dist/ml/parents/reranker/features.js";
import { fitRegression } from "../dist/ml/parents/reranker/parent-regression.js";
import { DEFAULT_RANKER, SIGNAL_NAMES } from "../dist/ml/parents/settings.js";
import { Signals } from "../dist/ml/parents/reranker/signals.js";
import { isPlacedLeaf, Taxonomy } from "../dist/ml/parents/taxonomy/taxonomy.js";
import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { examplesOf, trainRerankers } from "../dist/ml/parents/train-members.js";
import { trainTaxoExpan } from "../dist/ml/parents/taxoexpan/train-taxoexpan.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { sentenceEncoderFor, strongEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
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
const quietly = async () => undefined;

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

/** What each signal and each TaxoExpan variant adds, on the training side of SemEval Food. */
export async function signals() {
  await startBackend();
  const encoders = { encoder: sentenceEncoderFor("en", {}), strongEncoder: strongEncoderFor("en", {}) };
  const terms = await TermEncoder.load(encoders, { hub: readConfig(process.env).hub });
  const concepts = await terms.encode(readTaxonomy("semeval16-food"), "remember");
  const { kept, heldOut } = holdOutLeaves(concepts, { share: 0.2, most: 1000 }, new Random(1));
  const print = (title, { examples, hit1, mrr }) => printFigures(title, { examples, hit1, mrr });

  const networks = [];
  for (const variant of VARIANTS) {
    const { network, validation } = await trainTaxoExpan(
      new Taxonomy(kept),
      heldOut,
      { ...DEFAULT_RANKER, ...variant },
      quietly,
    );
    networks.push(network);
    print(`TaxoExpan ${JSON.stringify(variant)}`, validation);
  }

  const taxonomy = new Taxonomy(concepts);
  const signals = new Signals(taxonomy, await fitRegression(taxonomy.nodes));
  const unseen = heldOut.map(({ id }) => taxonomy.node(id));
  const others = taxonomy.nodes.filter((node) => isPlacedLeaf(node) && !unseen.includes(node));
  async function place(chosen, index) {
    const source = { index, reranking: { signals, featureNames: featureNames(chosen) } };
    const examples = { unseen: [...examplesOf(unseen, source)], others: [...examplesOf(others, source)] };
    return (await trainRerankers(examples, source.reranking.featureNames.length, new Random(1), quietly)).placements;
  }
  const onUnseen = (placements) => placementFigures(placements.slice(0, unseen.length));
  const all = await place(SIGNAL_NAMES);
  print("reranker, on those leaves", onUnseen(all));
  print("reranker and TaxoExpan", onUnseen(await place(SIGNAL_NAMES, new AnchorIndex(taxonomy, networks[0]))));
  print("reranker, on all leaves", placementFigures(all));
  for (const left of SIGNAL_NAMES)
    print(`without ${left}`, placementFigures(await place(SIGNAL_NAMES.filter((name) => name !== left))));
}
