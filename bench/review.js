import { openEncoder } from "../dist/ml/encoder/encoder.js";
import { sentenceEncoderFor, strongEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { succeeded } from "../tests/support/client.js";
import { report, seconds } from "./harness.js";
import { readTaxonomy } from "./taxonomies.js";

const TERMS = 2000;
const APPROVALS = 1000;

/** Bulk placement and approval, on a graph with a trained ranker. */
export async function reportReview(api, graph) {
  const labels = readTaxonomy("mag-cs-wiki")
    .slice(-TERMS)
    .map(({ label }) => label);
  await api.ask("suggestParents", { graph, label: "loads the model" }, "suggestions { id }");

  const source = { hub: readConfig(process.env).hub };
  const encoders = [
    await openEncoder(sentenceEncoderFor("en", {}), source),
    await openEncoder(strongEncoderFor("en", {}), source, "int8"),
  ];
  const bare = await seconds(async () => {
    for (const encoder of encoders) await encoder.encode(labels);
  });
  const bulk = await seconds(async () => {
    const { job } = await api.commit("placeTerms", { graph, terms: labels.map((label) => ({ label })) }, "job { id }");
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
}
