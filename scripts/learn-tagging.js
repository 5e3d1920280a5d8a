// Learns the weights that tag documents with no examples, and prints how each kind of collection
// does under weights that were learnt on the other half of the documents.
// Usage, after a build: node scripts/learn-tagging.js english|multilingual CORPUS
// CORPUS is Wikispeedia's articles as corpus.jsonl.gz. Only those that tagged-texts/library.txt names are read.
import { groupBy, sum } from "../dist/common/collections.js";
import { loadEncoder } from "../dist/ml/classes/items.js";
import { figuresOf } from "../dist/ml/classes/stacking.js";
import { Random } from "../dist/ml/random.js";
import { readDocuments } from "../dist/ml/tags/reading.js";
import {
  caseOf,
  fitTagWeights,
  probabilitiesUnder,
  shortlistUnder,
  STANDING,
  TAG_SIGNALS,
} from "../dist/ml/tags/scoring.js";
import { fromNames } from "../dist/ml/tags/shipped-weights.js";
import { Subjects } from "../dist/ml/tags/subjects.js";
import { figuresOfLikely } from "../dist/ml/tags/train-tagger.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { storeInMemory } from "./learning.js";
import { readCollections } from "./tagged-texts.js";
import { writeWeights } from "./taxonomy-files.js";

/** Of the prior on each weight. It is strong, since these collections are few and each has its habits. */
const STRENGTH = 10;
const START = fromNames({
  contest: {
    closestName: 6,
    profile: 5,
    opening: 4,
    closestPassage: 2,
    namingRate: 1,
    namedInTitle: 1,
    otherSense: -10,
    constant: -5,
  },
  standing: { share: 0.7 },
});

function report(title, outcomes) {
  const { examples, hit1, calibrationError } = figuresOf(outcomes).validation;
  const likely = figuresOfLikely(outcomes, sum(outcomes.map(({ right }) => right.length)));
  const listed = Object.entries({ hit1, calibrationError, ...likely }).map(
    (entry) => `${entry[0]} ${entry[1].toFixed(3)}`,
  );
  console.log(`${title} (${examples}): ${listed.join(", ")}`);
}

function withNames({ contest, standing }) {
  const named = (names, weights) =>
    Object.fromEntries(names.flatMap((name, place) => (weights[place] ? [[name, weights[place]]] : [])));
  return { contest: named([...TAG_SIGNALS, "constant"], contest), standing: named(STANDING, standing) };
}

async function learn(encoder, corpusPath) {
  const cases = [];
  for (const { kind, concepts, documents } of readCollections(corpusPath, new Random(1))) {
    const subjects = await Subjects.of(concepts, encoder, "en");
    const readings = await readDocuments(documents, subjects, { keep: true });
    for (const [place, reading] of readings.entries()) {
      const rightSlots = documents[place].ids.map((id) => concepts.findIndex((concept) => concept.id === id));
      const shortlist = shortlistUnder(START, await subjects.signalsOf(reading));
      cases.push({ kind, half: place % 2, ...caseOf(shortlist, rightSlots) });
    }
  }

  const fit = (some) => fitTagWeights(some, START, STRENGTH);
  const folds = [0, 1].map((half) => fit(cases.filter((one) => one.half !== half)));
  for (const [kind, ofKind] of groupBy(cases, (one) => one.kind))
    report(
      kind,
      ofKind.map((one) => ({ ...one, probabilities: probabilitiesUnder(one, folds[one.half]) })),
    );
  return withNames(fit(cases));
}

const [, , name, corpusPath] = process.argv;
if (!["english", "multilingual"].includes(name) || !corpusPath)
  throw new Error('Say which weights to learn, "english" or "multilingual", and give the path of the corpus.');
const context = { hub: readConfig(process.env).hub, vectorStore: storeInMemory() };
const encoder = await loadEncoder(sentenceEncoderFor(name === "english" ? "en" : "mul", {}), context);
writeWeights("tags", await learn(encoder, corpusPath), name);
