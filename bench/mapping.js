import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { Random } from "../dist/ml/random.js";
import { mappingEncodingFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { succeeded } from "../tests/support/client.js";
import { peakGigabytes, printFigures, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const SIZE = 10_000;

export async function mapping() {
  const small = await costsAt(SIZE);
  const { hub, pretrained } = readConfig(process.env);
  const encoder = await TermEncoder.load(mappingEncodingFor(["en"], pretrained), { hub });
  const encoding = await seconds(() => encoder.concepts(treesOf(SIZE).flat()));
  report("mapping 10,000 concepts to 10,000, over only encoding them", small.mapping / encoding, { atMost: 2 });

  const large = await costsAt(10 * SIZE);
  report("mapping 100,000 to 100,000, over that", large.mapping / small.mapping, { atMost: 15 });
  report("its peak memory", large.peak, { atMost: 4, unit: "GB" });
}

/** Each of the source's labels has the target's words in another order, or has lost one, so the two share no vector. */
function treesOf(size) {
  const target = syntheticTaxonomy(size);
  const random = new Random(2);
  const reworded = (words) => (random.next() < 0.5 ? words.toReversed() : words.slice(1)).join(" ");
  return [target.map((concept) => ({ ...concept, label: reworded(concept.label.split(" ")) })), target];
}

function costsAt(size) {
  return withServer(async (server) => {
    const { api } = server;
    const [source, other] = treesOf(size);
    const [graph, target] = [await api.createGraph(toCsv(source)), await api.createGraph(toCsv(other))];
    const map = async () => {
      const { job } = await api.commit("suggestMappings", { graph, target }, "job { id }");
      succeeded(await api.ended(job.id));
    };
    const costs = {};
    costs.peak = await peakGigabytes(server, async () => (costs.mapping = await seconds(map)));
    printFigures(`${size} concepts, in seconds and GB`, costs);
    return costs;
  });
}
