import { Random } from "../dist/ml/random.js";
import { succeeded } from "../tests/support/client.js";
import { peakGigabytes, readLines, report, seconds, withServer } from "./harness.js";

/** Shopify's labels, sent to an empty graph. */
export function nesting() {
  const labels = readLines("placement", "shopify-en", "concepts.tsv")
    .slice(1)
    .map((line) => line.split("\t")[1]);
  return withServer(async (server) => {
    const { api } = server;
    async function nest(count) {
      const terms = new Random(1).sample([...new Set(labels)], count).map((label) => ({ label }));
      const input = { graph: await api.createGraph(), terms, nest: true };
      return seconds(async () =>
        succeeded(await api.ended((await api.commit("placeTerms", input, "job { id }")).job.id)),
      );
    }
    await nest(10); // downloads the models, if need be
    const small = await nest(1000);
    let large;
    const peak = await peakGigabytes(server, async () => (large = await nest(10_000)));
    report("nesting 10,000 terms", large / 60, { unit: "min" });
    report("that, over nesting 1,000", large / small, { atMost: 15 });
    report("peak memory", peak, { atMost: 3, unit: "GB" });
  });
}
