// Learns the weights that file items with no examples, from the titles in filed-titles/, and prints how each kind of
// taxonomy does under weights that were learnt without its subject.
// Usage, after a build: node scripts/learn-filing.js english|multilingual
import { chunks, groupBy, mean, range, unique } from "../dist/common/collections.js";
import { categoryFeatures, readCategory } from "../dist/ml/classes/category.js";
import { profileConcepts } from "../dist/ml/classes/concept-profiles.js";
import { encodeItems, loadEncoder } from "../dist/ml/classes/items.js";
import { amongNone } from "../dist/ml/classes/scoring.js";
import { ROUGH_WEIGHTS, TAXONOMY_SIGNALS, taxonomySignals } from "../dist/ml/classes/signals.js";
import { logOddsOf, weighed } from "../dist/ml/classes/untrained/shipped-weights.js";
import { TitleReader } from "../dist/ml/classes/untrained/title-reader.js";
import { remembering } from "../dist/ml/encoder/encoder.js";
import { calibrationError } from "../dist/ml/probability/calibration.js";
import { fitChoices } from "../dist/ml/probability/choice-model.js";
import { Random } from "../dist/ml/random.js";
import { topIndices } from "../dist/ml/vectors.js";
import { sentenceEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { coarse, joined, labelsOnly, readShops, thinned, withCategories } from "./filed-titles.js";
import { writeWeights } from "./taxonomy-files.js";

const FOLDS = 3;
/** Of the prior on each weight. Every title is seen several times, so it is strong. */
const STRENGTH = 3;
/** These say how far to trust the others, and have no weights. */
const UNWEIGHED = ["logNames", "generality"];
const START = { ...ROUGH_WEIGHTS, constant: -9 };
const THINNED_SHARE = 0.1;
const SURE = 0.8;

function variantsOf(all, random) {
  const shops = all.filter(({ items }) => items.length > 0);
  return [
    ...shops.flatMap((shop) => [
      { kind: "small", ...labelsOnly(shop) },
      { kind: "small, with definitions, thinned", ...thinned(shop, THINNED_SHARE, random) },
      { kind: "small and coarse", ...labelsOnly(coarse(shop)) },
    ]),
    { kind: "large", ...labelsOnly(joined(all)) },
    { kind: "large and coarse", ...labelsOnly(joined(all.map(coarse))) },
  ];
}

/** Each item with its shortlist, the features of that, and the slots that are right. */
async function casesOf(items, kind, reader) {
  const { concepts } = reader.taxonomy;
  const cases = [];
  for (const some of chunks(items, 32)) {
    const encoded = await encodeItems(some, reader.encoder);
    const compared = await reader.compare(encoded, await taxonomySignals(encoded, reader.taxonomy));
    for (const [place, { slots, features }] of compared.entries()) {
      const { ids, subject, category, isWritten } = some[place];
      cases.push({
        kind,
        subject,
        slots,
        features,
        isRight: (slot) => ids.includes(concepts[slot].id),
        category,
        isWritten,
      });
    }
  }
  return cases;
}

function weighedIn([{ features }]) {
  return Object.keys(features[0]).filter((name) => !UNWEIGHED.includes(name));
}

/** Weights by the names of their features. `start` is the mean of the prior. */
function fit(cases, { start = {}, names = weighedIn(cases) } = {}) {
  const choices = cases.map(({ slots, features, isRight }) => ({
    options: features.map((row) => names.map((name) => row[name])),
    right: range(slots.length).filter((place) => isRight(slots[place])),
  }));
  const weights = fitChoices(choices, { mean: names.map((name) => start[name] ?? 0), strength: STRENGTH });
  return Object.fromEntries(names.map((name, place) => [name, weights[place]]));
}

function fitTitles(cases) {
  const generalityOf = (kind) =>
    mean(cases.filter((one) => one.kind === kind).map((one) => one.features[0].generality));
  const [fine, broad] = ["small", "small and coarse"].map(generalityOf);
  return {
    title: fit(cases, { start: START }),
    plain: fit(cases, { start: START, names: [...TAXONOMY_SIGNALS, "constant"] }),
    broad: { from: (fine + broad) / 2, to: broad },
  };
}

function report(title, cases, probabilitiesOf) {
  const answers = cases.map((one) => {
    const probabilities = probabilitiesOf(one);
    const [best] = topIndices(probabilities, 1);
    return { confidence: probabilities[best], isRight: one.isRight(one.slots[best]) };
  });
  const sure = answers.filter(({ confidence }) => confidence >= SURE);
  const figures = {
    hit1: mean(answers.map(({ isRight }) => Number(isRight))),
    calibrationError: calibrationError(answers),
    sure: sure.length / answers.length,
    promised: mean(sure.map(({ confidence }) => confidence)),
    delivered: mean(sure.map(({ isRight }) => Number(isRight))),
  };
  const listed = Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(3)}`);
  console.log(`${title} (${answers.length}): ${listed.join(", ")}`);
}

/** A function from a case to its probabilities, under weights that were learnt without its subject. */
function heldOut(cases, subjects, learnFrom, score) {
  const foldOf = ({ subject }) => subjects.indexOf(subject) % FOLDS;
  const fits = range(FOLDS).map((fold) => learnFrom(cases.filter((one) => foldOf(one) !== fold)));
  return (one) => amongNone(one.features.map((row) => score(row, fits[foldOf(one)])));
}

async function learn(encoder) {
  const random = new Random(1);
  const titled = [];
  const categorised = [];
  for (const variant of variantsOf(readShops(), random)) {
    const reader = await TitleReader.of(await profileConcepts(variant.concepts, encoder), encoder);
    titled.push(...(await casesOf(variant.items, variant.kind, reader)));
    for (const one of await casesOf(withCategories(variant, random), variant.kind, reader))
      categorised.push({ ...one, category: await readCategory(one.category, reader) });
  }
  const subjects = unique(titled.map(({ subject }) => subject));
  const byTitle = heldOut(titled, subjects, fitTitles, logOddsOf);
  for (const [kind, cases] of groupBy(titled, (one) => one.kind)) report(kind, cases, byTitle);

  const corrected = categorised.map((one) => {
    const before = byTitle(one);
    const slots = unique([...one.slots, ...one.category.slots]);
    const probabilities = slots.map((_, place) => before[place] ?? 0);
    return { ...one, slots, features: categoryFeatures(one.category, slots, probabilities) };
  });
  const byCategory = heldOut(corrected, subjects, fit, weighed);
  for (const kind of ["small", "large"]) {
    const isShown = (one) => one.isWritten && one.kind === kind;
    report(`${kind}, ignoring the supplier's category`, categorised.filter(isShown), byTitle);
    report(`${kind}, with it`, corrected.filter(isShown), byCategory);
  }
  return { ...fitTitles(titled), category: fit(corrected) };
}

const [, , name] = process.argv;
if (!["english", "multilingual"].includes(name))
  throw new Error('Say which weights to learn: "english" or "multilingual".');
const encoderName = sentenceEncoderFor(name === "english" ? "en" : "mul", {});
const kept = remembering(await loadEncoder(encoderName, { hub: readConfig(process.env).hub }));
// Every text comes again in another variant.
const encoder = { width: kept.width, encode: (texts) => kept.encode(texts, { keep: true }) };
writeWeights("classes/untrained", await learn(encoder), name);
