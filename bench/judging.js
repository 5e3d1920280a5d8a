import { setTimeout as sleep } from "node:timers/promises";
import { knowingParents, startChatServer } from "../tests/support/chat-server.js";
import { succeeded } from "../tests/support/client.js";
import { printFigures, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const CONCEPTS = 2000;
const TERMS = Number(process.env.BENCH_TERMS ?? 2000);
const CONCURRENCY = 8;
const SECONDS_A_REQUEST = 1;

/** Whether a job keeps a slow language model busy. The stand-in knows every parent, so that it is trusted and asked. */
export async function judging() {
  const concepts = syntheticTaxonomy(CONCEPTS + TERMS);
  const parents = new Map(concepts.map(({ label, parentIds }) => [label, concepts[parentIds[0]]?.label]));
  const knowing = knowingParents((subject) => parents.get(subject));
  const standIn = await startChatServer((question) => sleep(1000 * SECONDS_A_REQUEST, knowing(question)));
  await withServer(
    async ({ api }) => {
      const graph = await api.createGraph(toCsv(concepts.slice(0, CONCEPTS)));
      // The graph's own texts are encoded once, and not by each job.
      await api.ask("suggestParents", { graph, label: "warm up" }, "novelty");
      const terms = concepts.slice(CONCEPTS).map(({ label }) => ({ label }));
      const time = await seconds(async () => {
        const { job } = await api.commit("placeTerms", { graph, terms }, "job { id }");
        const { warnings } = succeeded(await api.ended(job.id));
        if (warnings.length > 0) throw new Error(warnings.join("\n"));
      });
      const requests = standIn.questions.length;
      printFigures(`${TERMS} terms, ${CONCURRENCY} requests at once`, { seconds: time, requests });
      const allowed = (requests * SECONDS_A_REQUEST) / CONCURRENCY;
      report("the job's time over what the concurrency allows", time / allowed, { atMost: 1.5 });
    },
    { ...standIn.settings, TAXOGRAFT_LLM_CONCURRENCY: String(CONCURRENCY) },
  ).finally(() => standIn.close());
}
