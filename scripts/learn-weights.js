// Learns the weights that ship: those that every intake model starts from, and the reranker of an untrained graph.
// Usage, after a build: node scripts/learn-weights.js TAXONOMY_FILE...
// docs/placement.md names the files. They must be openly licensed, and not be among those that the models are scored on.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { bestText, textsIn } from "../dist/common/concept-texts.js";
import { Warnings } from "../dist/formats/records.js";
import { SourceFile } from "../dist/formats/source-file.js";
import { ReadingOptions } from "../dist/formats/taxonomy/options.js";
import { readTaxonomy } from "../dist/formats/taxonomy/read-taxonomy.js";
import { intakeExamples, NO_DECISIONS } from "../dist/ml/parents/intake/examples.js";
import { NameIndex } from "../dist/ml/parents/intake/name-index.js";
import { fitIntakeWeights } from "../dist/ml/parents/intake/train-intake.js";
import { featureNames } from "../dist/ml/parents/reranker/features.js";
import { Reranker } from "../dist/ml/parents/reranker/reranker.js";
import { Signals } from "../dist/ml/parents/reranker/signals.js";
import { SIGNAL_NAMES } from "../dist/ml/parents/settings.js";
import { isPlacedLeaf, Taxonomy } from "../dist/ml/parents/taxonomy/taxonomy.js";
import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { examplesOf } from "../dist/ml/parents/train-members.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";

const LEAVES_OF_EACH = 800;
// The regression behind ANALOGY has to be fitted to each graph.
const FEATURES = featureNames(SIGNAL_NAMES.filter((signal) => signal !== "ANALOGY"));

async function conceptsIn(path) {
  const file = await SourceFile.open(path, Readable.from([readFileSync(path)]));
  const records = (await readTaxonomy(file, ReadingOptions.parse({}), new Warnings())).records.filter(
    ({ deprecated, texts }) => !deprecated && bestText(texts, "PREFERRED_LABEL", ["en"]),
  );
  const ids = new Map(records.map(({ key }, id) => [key, id]));
  return records.map(({ texts, parents }, id) => ({
    id,
    label: bestText(texts, "PREFERRED_LABEL", ["en"]).value,
    definition: bestText(texts, "DEFINITION", ["en"])?.value,
    synonyms: textsIn(texts, ["ALTERNATIVE_LABEL"], "en"),
    parentIds: [...new Set(parents.flatMap(({ key }) => ids.get(key) ?? []))].filter((parentId) => parentId !== id),
  }));
}

function write(folder, weights) {
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
  writeFileSync(`src/ml/parents/${folder}/usual-weights.json`, `${JSON.stringify(weights, rounded)}\n`);
}

const paths = process.argv.slice(2);
if (paths.length === 0) throw new Error("Name the taxonomy files to learn from.");
const terms = await TermEncoder.load({ encoder: sentenceEncoderFor("en", {}) }, { hub: readConfig(process.env).hub });
await startBackend();
const random = new Random(1);
const intake = [];
const placements = [];
for (const path of paths) {
  const concepts = await conceptsIn(path);
  console.log(`${basename(path)}: ${concepts.length} concepts`);
  // Graphs come with definitions and without.
  const bare = concepts.map((concept) => ({ ...concept, definition: undefined }));
  const taxonomies = [
    new Taxonomy(await terms.encode(concepts, "remember")),
    new Taxonomy(await terms.encode(bare, "remember")),
  ];
  for (const taxonomy of taxonomies) {
    const leaves = random.sample(taxonomy.nodes.filter(isPlacedLeaf), LEAVES_OF_EACH);
    placements.push(...examplesOf(leaves, { reranking: { signals: new Signals(taxonomy), featureNames: FEATURES } }));
  }
  const index = new NameIndex(taxonomies[0], terms.quick);
  await index.update(concepts);
  intake.push(await intakeExamples(index, NO_DECISIONS, random));
}

write("intake", await fitIntakeWeights(intake, { respelt: {}, renamed: {}, qualified: {}, foreign: {} }));
const reranker = new Reranker(FEATURES.length);
await reranker.fit(placements, random, async () => undefined);
const weights = Object.entries(reranker.parameters.values()).map(([name, values]) => [name, [...values]]);
write("reranker", { featureNames: FEATURES, weights: Object.fromEntries(weights) });
