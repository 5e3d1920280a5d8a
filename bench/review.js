import { SentenceEncoder } from "../dist/ml/encoder/sentence-encoder.js";
import { sentenceEncoderFor, strongEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { succeeded } from "../tests/support/client.js";
import { medianSeconds, report, seconds, withServer } from "./harness.js";
import { readTaxonomy, syntheticTaxonomy, toCsv } from "./taxonomies.js";

const TERMS = 2000;
const APPROVALS = 1000;

export function review() {
  return withServer(async ({ api }) => {
    const concepts = readTaxonomy("shopify-en");
    const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
    const leaves = concepts.filter(({ id }) => !parentIds.has(id) && id % 2 === 0);
    const newcomers = new Set([...new Map(leaves.map((leaf) => [leaf.label, leaf])).values()].slice(0, TERMS));
    const labels = [...newcomers].map(({ label }) => label);
    const graph = await api.createGraph(toCsv(concepts.filter((concept) => !newcomers.has(concept))));
    await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1 } });
    await api.ask("suggestParents", { graph, label: "loads the model" }, "suggestions { id }");

    const source = { hub: readConfig(process.env).hub };
    const encoders = [
      await SentenceEncoder.load(sentenceEncoderFor("en", {}), source),
      await SentenceEncoder.load(strongEncoderFor("en", {}), source, "int8"),
    ];
    const bare = await seconds(async () => {
      for (const encoder of encoders) await encoder.encode(labels);
    });
    const bulk = await seconds(async () => {
      const { job } = await api.commit(
        "placeTerms",
        { graph, terms: labels.map((label) => ({ label })) },
        "job { id }",
      );
      succeeded(await api.ended(job.id));
    });
    report("bulk placement of 2,000 terms over the bare encoder pass", bulk / bare, { atMost: 3 });

    const waiting = async () =>
      (
        await api.graph(graph, `reviewQueue(first: ${APPROVALS}, filter: { bestOnly: true }) { nodes { id } }`)
      ).reviewQueue.nodes.map(({ id }) => id);
    const approve = (ids) => api.commit("approveSuggestions", { ids }, "edges { id }");
    const first = await waiting();
    const together = await seconds(() => approve(first));
    const second = await waiting();
    const singly = await seconds(async () => {
      for (const id of second) await approve([id]);
    });
    report("speed of 1,000 approvals in one call over one by one", singly / together, { atLeast: 10 });
  });
}

export function reading() {
  return withServer(async ({ api }) => {
    const costs = [];
    for (const size of [10_000, 100_000]) {
      const concepts = syntheticTaxonomy(size);
      const graph = await api.createGraph(toCsv(concepts));
      const time = (selection) =>
        medianSeconds(300, (round) => api.graph(graph, selection(concepts[(round * 29) % 1000])));
      const search = (text) => `search(text: "${text}") { nodes { label } }`;
      costs.push({
        "a page of children": await time(
          ({ id }) => `concept(key: "${id}") { children { nodes { label childCount } } }`,
        ),
        "a search for the start of a word": await time(({ label }) => search(label.split(" ")[1].slice(0, 5))),
        "a search for a label": await time(({ label }) => search(label)),
        "a search with a typo": await time(({ label }) => search(label.replace(/(?<=^..)./, "q"))),
      });
    }
    for (const [name, small] of Object.entries(costs[0]))
      report(`${name} at 100,000 concepts over 10,000`, costs[1][name] / small, { atMost: 3 });
  });
}
