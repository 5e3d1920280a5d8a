// Learns the weights that nest a list of terms.
// Usage, after a build: node scripts/learn-nesting.js TAXONOMY_FILE...
// docs/building.md names the files. They must be openly licensed, and not be among those that nesting is scored on.
import { basename } from "node:path";
import { encodeLabels } from "../dist/ml/parents/nesting/encode-list.js";
import { FIRST_WIDTH, firstContests, SECOND_WIDTH, secondContests } from "../dist/ml/parents/nesting/nester.js";
import { indexList } from "../dist/ml/parents/nesting/term-list.js";
import { ListwiseNetwork } from "../dist/ml/parents/nesting/listwise-network.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { nestingModelsFor, sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { batchesOf, branchesOf } from "./nesting-lists.js";
import { conceptsIn, weightsOf, writeWeights } from "./taxonomy-files.js";

/** Other languages have no probes, so one list in this many goes without. */
const ONE_UNPROBED_IN = 6;

const paths = process.argv.slice(2);
if (paths.length === 0) throw new Error("Name the taxonomy files to learn from.");
const source = { hub: readConfig(process.env).hub };
await startBackend();
const random = new Random(1);

const lists = [];
for (const path of paths) {
  const concepts = await conceptsIn(path);
  const labels = concepts.map(({ label }) => label);
  const encoded = await encodeLabels(labels, nestingModelsFor("en", {}), source);
  const own = [
    ...branchesOf(concepts, random),
    ...(await batchesOf(concepts, sentenceEncoderFor("en", {}), source, random)),
  ];
  console.log(`${basename(path)}: ${concepts.length} concepts, ${own.length} lists`);
  for (const { listed, allowsTop } of own) {
    const unprobed = random.below(ONE_UNPROBED_IN) === 0;
    const blank = { classWords: new Map(), classVector: encoded[0].vector.map(() => 0) };
    const list = await indexList(
      listed,
      listed.map(({ id }) => ({ ...encoded[id], ...(unprobed && blank) })),
    );
    lists.push({ listed, contests: await firstContests(list, allowsTop) });
  }
}

async function fit(width, contestsOf) {
  const examples = [];
  for (const list of lists) {
    for (const { term, anchors, features } of await contestsOf(list)) {
      const { isParent } = list.listed[term.place];
      const right = anchors.flatMap((anchor, row) => (isParent(anchor && list.listed[anchor.place]) ? row : []));
      examples.push({ features, right });
    }
  }
  const network = new ListwiseNetwork(width, 1);
  await network.fit(examples, random, async () => undefined);
  return network;
}

const first = await fit(FIRST_WIDTH, ({ contests }) => contests);
const second = await fit(SECOND_WIDTH, ({ contests }) => secondContests(contests, first));
writeWeights("parents/nesting", { first: weightsOf(first), second: weightsOf(second) });
