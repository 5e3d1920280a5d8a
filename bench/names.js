import { succeeded } from "../tests/support/client.js";
import { peakGigabytes, readLines, report, seconds, withServer } from "./harness.js";

const CHARACTERS = { short: 15_000, long: 60_000 };

export function names() {
  const prose = readLines("names", "wikigold", "validation.jsonl")
    .map((line) => JSON.parse(line).text)
    .join("\n\n");
  return withServer(async (server) => {
    const { api } = server;
    const graph = await api.createGraph();
    const find = (text) => api.ask("findEntities", { graph, text }, "mentions { type }");
    const suggest = async () =>
      succeeded(await api.ended((await api.commit("suggestEntities", { graph }, "job { id }")).job.id));
    const peak = await peakGigabytes(server, async () => {
      await find("Niels Bohr lived in Copenhagen.");
      const [short, long] = [prose.slice(0, CHARACTERS.short), prose.slice(0, CHARACTERS.long)];
      const shortSeconds = await seconds(() => find(short));
      const longSeconds = await seconds(() => find(long));
      report("time for a character of a text four times as long", longSeconds / shortSeconds / 4, { atMost: 1.3 });
      report("speed", long.length / longSeconds, { unit: "characters a second" });

      await api.importLines(graph, "documents", [{ id: "long", text: long }]);
      const firstSeconds = await seconds(suggest);
      report("time of the job again, over its first", (await seconds(suggest)) / firstSeconds, { atMost: 0.6 });
    });
    report("peak memory, with the model in two processes", peak, { atMost: 3, unit: "GB" });
  });
}
