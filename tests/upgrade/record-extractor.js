// Records a concept extractor as a released version stores it, for upgrade.test.ts:
//
//   node tests/upgrade/record-extractor.js CHECKOUT NAME
//
// CHECKOUT is a built checkout of the release. It writes NAME/extractor.json.gz, with the model's parts in base 64.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const TRADES = ["painter", "composer", "architect", "chemist"];
const ORIGINS = ["Dutch", "Chilean", "Korean", "Irish", "Kenyan"];

const [checkout, release] = process.argv.slice(2);
const fromRelease = (path) => import(pathToFileURL(resolve(checkout, "dist", path)).href);
const { trainConceptExtractor } = await fromRelease("ml/concepts/train-extractor.js");
const { DEFAULT_EXTRACTOR } = await fromRelease("ml/concepts/settings.js");
const { readConfig } = await fromRelease("server/config.js");

const entities = ["Aldo", "Brix"].flatMap((given) =>
  TRADES.flatMap((trade) =>
    ORIGINS.map((origin) => {
      const name = `${given} ${origin.slice(0, 2)}${trade.slice(0, 2)}sen`;
      return { name, description: `${name} was a ${origin} ${trade} and teacher.`, concepts: [trade] };
    }),
  ),
);
const encoder = "distilbert/distilbert-base-cased-distilled-squad";
const { manifest, parts } = await trainConceptExtractor(
  { entities, phrases: new Map(), language: "en", encoder, settings: DEFAULT_EXTRACTOR },
  { hub: readConfig(process.env).hub, caller: { report: async () => undefined } },
);
const encoded = Object.entries(parts).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
writeFileSync(
  new URL(`${release}/extractor.json.gz`, import.meta.url),
  gzipSync(JSON.stringify({ manifest, parts: Object.fromEntries(encoded) })),
);
