import { readConfig } from "../dist/server/config.js";
import { loadEncoder, openingOf } from "../dist/ml/classes/items.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { Random } from "../dist/ml/random.js";
import { succeeded } from "../tests/support/client.js";
import { peakGigabytes, readLines, report, seconds, withServer } from "./harness.js";

const SET = ["classification", "mwpd-gpc"];
const UNFILED = 2000;

const readOffers = () => readLines(...SET, "train.jsonl").map((line) => JSON.parse(line));

function readSheet() {
  const table = (file) =>
    readLines(...SET, file)
      .slice(1)
      .map((line) => line.split("\t"));
  const parents = new Map(table("edges.tsv").map(([parent, child]) => [child, parent]));
  const rows = table("concepts.tsv").map(([key, label]) => `${key},${parents.get(key) ?? ""},"${label}"`);
  return ["id,parent,label", ...rows].join("\n");
}

export function filing() {
  return withServer(async ({ api }) => {
    const offers = readOffers();
    const items = offers.slice(-UNFILED).map(({ name, description }, id) => ({ key: `new${id}`, name, description }));
    const graph = await api.createGraph(readSheet());
    await api.importLines(graph, "entities", [...offers.slice(0, 500), ...items]);
    await api.train(graph, "CLASSIFIER");
    await api.ask("classify", { graph, name: "Mug" }, "model { id }");
    const fileAll = () =>
      seconds(async () => {
        const { job } = await api.commit("classifyEntities", { graph }, "job { id }");
        succeeded(await api.ended(job.id));
      });

    const { hub, pretrained } = readConfig(process.env);
    const encoder = await loadEncoder(sentenceEncoderFor("en", pretrained), { hub });
    const texts = items.flatMap(({ name, description }) => [name, description].filter(Boolean).map(openingOf));
    const encoding = await seconds(() => encoder.encode(texts));
    report("classifying 2,000 entities, over only encoding them", (await fileAll()) / encoding, { atMost: 2 });
  });
}

/** Real names, each with a word of another put before it. They have no descriptions, whose encoding would hide the rest. */
export async function classifier() {
  const offers = readOffers();
  const random = new Random(1);
  const anyOffer = () => offers[random.below(offers.length)];
  const trainOn = (count) =>
    withServer(async (server) => {
      const graph = await server.api.createGraph(readSheet());
      const items = Array.from({ length: count }, (_, id) => {
        const { name, concepts } = anyOffer();
        return { key: `${id}`, name: `${anyOffer().name.split(" ")[0]} ${name}`, concepts };
      });
      await server.api.importLines(graph, "entities", items);
      let time;
      const peak = await peakGigabytes(server, async () => {
        time = await seconds(() => server.api.train(graph, "CLASSIFIER"));
      });
      return { time, peak };
    });
  const [small, large] = [await trainOn(10_000), await trainOn(100_000)];
  report("training on 100,000 examples", large.time / 60, { unit: "min" });
  report("that, over training on 10,000", large.time / small.time, { atMost: 12 });
  report("peak memory", large.peak, { atMost: 4, unit: "GB" });
}
