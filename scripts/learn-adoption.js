// Learns the weights that every graph's adoption model starts from.
// Usage, after a build: node scripts/learn-adoption.js TAXONOMY_FILE...
// docs/building.md names the files. They must be openly licensed, and not be among those that insertion is scored on.
import { adoptionExamples, fitAdoption } from "../dist/ml/parents/adoption/adoption-model.js";
import { Taxonomy } from "../dist/ml/parents/taxonomy/taxonomy.js";
import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { Random } from "../dist/ml/random.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { conceptsIn, writeWeights } from "./taxonomy-files.js";

const paths = process.argv.slice(2);
if (paths.length === 0) throw new Error("Name the taxonomy files to learn from.");
const terms = await TermEncoder.load(
  { encoder: sentenceEncoderFor("en", {}), lexicon: false },
  { hub: readConfig(process.env).hub },
);
const examples = [];
for (const path of paths) {
  const concepts = await conceptsIn(path);
  // Graphs come with definitions and without.
  for (const version of [concepts, concepts.map((concept) => ({ ...concept, definition: undefined }))]) {
    const taxonomy = new Taxonomy(await terms.concepts(version));
    examples.push(...(await adoptionExamples(taxonomy, new Random(1))));
  }
}

writeWeights("parents/adoption", await fitAdoption(examples, { whether: {}, which: {} }, { whether: 1, which: 1 }));
