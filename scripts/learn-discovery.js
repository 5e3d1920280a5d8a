// Learns the weights that rank mined phrases, from the taxonomies in worded-lists/ that discovered-terms.txt has labels for.
// Usage, after a build: node scripts/learn-discovery.js FOLDER [TAXONOMY_FOLDER...]
// FOLDER holds the corpus.jsonl.gz of the benchmark's Wikipedia set. It prints how the weights do on subjects that they were
// not fitted on, and on the other taxonomies, which are only scored.
import { readFileSync } from "node:fs";
import { mean, range } from "../dist/common/collections.js";
import { openEncoder, remembering } from "../dist/ml/encoder/encoder.js";
import { calibrationError } from "../dist/ml/probability/calibration.js";
import { fitChoices, scoreOption } from "../dist/ml/probability/choice-model.js";
import { Random } from "../dist/ml/random.js";
import { keyOf } from "../dist/ml/terms/forms.js";
import { ranked } from "../dist/ml/terms/ranking.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { subjectIn, trialsOf } from "./discovery-trials.js";
import { writeWeights } from "./taxonomy-files.js";
import { readSubjects } from "./worded-lists.js";

const FOLDS = 4;
const LIMITS = [200, 500];
const SURE = 0.8;
/** Of the phrases that nobody labelled, this many of each trial stand for those that do not belong. */
const UNLABELLED = 400;

/** By subject: whether each labelled phrase belongs, by its key. */
function readLabels() {
  const text = readFileSync(new URL("discovered-terms.txt", import.meta.url), "utf8");
  return new Map(
    [...text.matchAll(/^([\w-]+): (.*) ! (.*)$/gm)].map(([, name, ...lists]) => [
      name,
      new Map(lists.flatMap((list, place) => list.split("|").map((phrase) => [keyOf(phrase), place === 0]))),
    ]),
  );
}

function regression(rows, featuresOf) {
  const choices = rows.map((row) => ({ options: [[1, ...featuresOf(row)]], right: row.isRight ? [0] : [] }));
  return fitChoices(choices, { mean: choices[0].options[0].map(() => 0), strength: 0.3 });
}

/** The order is learnt from hidden leaves too. The probabilities are not, since those are right by the way they were chosen. */
function learnWeights(trials, variant, labels) {
  const names = Object.keys(trials[0][variant][0].features);
  const valuesOf = ({ features }) => names.map((name) => features[name]);
  const random = new Random(1);
  const [labelled, assumed] = [[], []];
  for (const { name, members, [variant]: rows } of trials) {
    const verdicts = labels.get(name);
    const others = rows.filter(({ key }) => !verdicts.has(key));
    const strangers = random.sample(
      others.filter(({ key }) => !members.has(key)),
      UNLABELLED,
    );
    labelled.push(
      ...rows.filter(({ key }) => verdicts.has(key)).map((row) => ({ ...row, isRight: verdicts.get(row.key) })),
    );
    assumed.push(
      ...others.filter(({ key }) => members.has(key)).map((row) => ({ ...row, isRight: true })),
      ...strangers,
    );
  }
  const [, ...order] = regression([...labelled, ...assumed], valuesOf);
  const [bias, slope] = regression(labelled, (row) => [scoreOption(order, valuesOf(row))]);
  return { bias, byFeature: Object.fromEntries(names.map((name, place) => [name, slope * order[place]])) };
}

function recallOf(trials, listOf) {
  const ranks = trials.flatMap((trial) => {
    const keys = listOf(trial).map(({ key }) => key);
    return trial.wanted.map((key) => keys.indexOf(key));
  });
  const shares = LIMITS.map((limit) => mean(ranks.map((rank) => Number(rank >= 0 && rank < limit))).toFixed(3));
  return `${ranks.length} hidden leaves, recall in ${LIMITS.join(" and ")}: ${shares.join(" and ")}`;
}

function learnAndReport(trials, variant, labels) {
  const own = trials.filter(({ name }) => labels.has(name));
  const others = trials.filter(({ name }) => !labels.has(name));
  const byFold = range(FOLDS).map((fold) =>
    learnWeights(
      own.filter((_, place) => place % FOLDS !== fold),
      variant,
      labels,
    ),
  );
  const heldOut = (trial) => ranked(trial[variant], byFold[own.indexOf(trial) % FOLDS]);
  const answers = own
    .flatMap((trial) =>
      heldOut(trial).map(({ key, belonging }) => ({ confidence: belonging, isRight: labels.get(trial.name).get(key) })),
    )
    .filter(({ isRight }) => isRight !== undefined);
  const sure = answers.filter(({ confidence }) => confidence >= SURE).map(({ isRight }) => Number(isRight));
  const weights = learnWeights(own, variant, labels);
  console.log(`${variant}, cross-validated: ${recallOf(own, heldOut)}`);
  console.log(`  ${answers.length} labelled, calibration error ${calibrationError(answers).toFixed(3)}`);
  console.log(`  ${sure.length} sure, precision ${mean(sure).toFixed(3)}`);
  console.log(`  other taxonomies: ${recallOf(others, (trial) => ranked(trial[variant], weights))}`);
  return weights;
}

const [folder, ...taxonomyFolders] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of the corpus.");
const labels = readLabels();
const subjects = [...readSubjects().filter(({ name }) => labels.has(name)), ...taxonomyFolders.map(subjectIn)];
const memory = remembering(await openEncoder(sentenceEncoderFor("en", {}), { hub: readConfig(process.env).hub }));
const trials = await Array.fromAsync(
  trialsOf(subjects, folder, { encode: (texts) => memory.encode(texts, { keep: true }) }),
);
const variants = ["withLexicon", "withoutLexicon"];
writeWeights(
  "terms",
  Object.fromEntries(variants.map((variant) => [variant, learnAndReport(trials, variant, labels)])),
);
