// Learns the weights that ship: those that every intake model starts from, and the reranker of an untrained graph.
// Usage, after a build: node scripts/learn-weights.js TAXONOMY_FILE...
// docs/placement.md names the files. They must be openly licensed, and not be among those that the models are scored on.
import { basename } from "node:path";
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
import { conceptsIn, weightsOf, writeWeights } from "./taxonomy-files.js";

const LEAVES_OF_EACH = 800;
// The regression behind ANALOGY has to be fitted to each graph.
const FEATURES = featureNames(SIGNAL_NAMES.filter((signal) => signal !== "ANALOGY"));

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

writeWeights("intake", await fitIntakeWeights(intake, { respelt: {}, renamed: {}, qualified: {}, foreign: {} }));
const reranker = new Reranker(FEATURES.length);
await reranker.fit(placements, random, async () => undefined);
writeWeights("reranker", { featureNames: FEATURES, weights: weightsOf(reranker) });
