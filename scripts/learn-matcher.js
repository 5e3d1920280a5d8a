// Learns the matcher's weights that ship, from the lists in worded-lists/, and prints how they do on held-out subjects.
// Usage, after a build: node scripts/learn-matcher.js quick|strong
import { mean, range, sum } from "../dist/common/collections.js";
import { candidatesFor } from "../dist/ml/parents/matcher/candidates.js";
import { CAUSES, sharesOfList } from "../dist/ml/parents/matcher/causes.js";
import { ConceptIndex } from "../dist/ml/parents/matcher/concept-index.js";
import { examplesOf } from "../dist/ml/parents/matcher/examples.js";
import { PAIR_FEATURE_NAMES, TERM_FEATURE_NAMES } from "../dist/ml/parents/matcher/features.js";
import { doubtOf } from "../dist/ml/parents/matcher/graph-fit.js";
import { hiddenConcepts, solve } from "../dist/ml/parents/matcher/hidden-concepts.js";
import { causesOf, MatcherNetwork, probabilitiesOf, UNLISTED } from "../dist/ml/parents/matcher/matcher.js";
import { Taxonomy } from "../dist/ml/parents/taxonomy/taxonomy.js";
import { TermEncoder } from "../dist/ml/parents/taxonomy/terms.js";
import { Random } from "../dist/ml/random.js";
import { startBackend } from "../dist/ml/tensor/backend.js";
import { logSumExp } from "../dist/ml/vectors.js";
import { sentenceEncoderFor, strongEncoderFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { scalingOf, storeInMemory } from "./learning.js";
import { weightsOf, writeWeights } from "./taxonomy-files.js";
import { bare, merged, readSubjects, withPaths, withRespellings, younger } from "./worded-lists.js";

const FOLDS = 5;
const WIDTH = 24;
const EPOCHS = 9;
const SHARPNESSES = range(25).map((step) => 0.7 + step / 40);
const SURE = 0.8;

/** A graph's worded terms, and some of its own concepts, hidden. */
async function examplesFrom({ concepts, terms }, encoding, { hidden = 0 }, random) {
  const encoder = await TermEncoder.load(encoding, context);
  const taxonomy = new Taxonomy(await encoder.concepts(concepts));
  const index = new ConceptIndex(taxonomy);
  await encoder.concepts(terms); // so that their vectors are kept
  const queries = await encoder.queries(terms);
  const worded = queries.map((query) => {
    const right = query.ids.map((id) => taxonomy.node(id));
    const cause = { foreign: "foreign", same: "renamed", new: right[0]?.children.length ? "wider" : "deeper" }[
      query.is
    ];
    return {
      ...candidatesFor(query, index),
      cause,
      concepts: right,
    };
  });
  const examples = examplesOf([...worded, ...(await solve(hiddenConcepts(taxonomy.nodes, hidden, random), index))]);
  return { worded: examples.slice(0, worded.length), hidden: examples.slice(worded.length) };
}

/** Some subjects, in all their variants. `plain` are those with labels only, which are measured on. */
async function foldOf(subjects, encoding, random) {
  const plain = [];
  const varied = [];
  for (const [place, subject] of subjects.entries()) {
    const hidden = Math.round(subject.concepts.length / 3);
    plain.push(await examplesFrom(withRespellings(bare(subject), random), encoding, { hidden }, random));
    if (subject.concepts.some(({ definition, synonyms }) => definition || synonyms.length > 0))
      varied.push(await examplesFrom(subject, encoding, { hidden }, random));
    const earlier = withPaths(
      withRespellings(younger(place % 2 ? subject : bare(subject), 0.5, random), random),
      random,
    );
    varied.push(await examplesFrom(earlier, { ...encoding, lexicon: place % 3 > 0 }, {}, random));
  }
  const largest = subjects.toSorted((a, b) => b.concepts.length - a.concepts.length).slice(0, 3);
  for (const some of [subjects, largest])
    varied.push(await examplesFrom(younger(bare(merged(some)), 0.15, random), encoding, {}, random));
  return { plain, all: [...plain, ...varied].flatMap(({ worded, hidden }) => [...worded, ...hidden]) };
}

function surprise({ offsets, right }, logits, sharpness) {
  const scores = logits.map((logit, option) => sharpness * logit + offsets[option]);
  return logSumExp(scores) - logSumExp(Float32Array.from(right, (option) => scores[option]));
}

/** Each term's best answer, in a list whose shares are estimated. */
function answersTo(list, logits) {
  const even = Object.fromEntries(CAUSES.map((cause) => [cause, 1]));
  const shares = sharesOfList(
    list.map((term, place) => {
      const causes = causesOf(term);
      const likelihoods = probabilitiesOf(logits[place], causes, even);
      return Object.fromEntries(
        CAUSES.map((cause) => [cause, sum(likelihoods.filter((_, at) => causes[at] === cause))]),
      );
    }),
  );
  return list.map((term, place) => {
    // Of the options that name no concept, only "foreign" is an answer.
    const probabilities = probabilitiesOf(logits[place], causesOf(term), shares).fill(0, -UNLISTED.length, -1);
    const confidence = Math.max(...probabilities);
    return { confidence, isRight: Number(term.right.includes(probabilities.indexOf(confidence))) };
  });
}

async function learn(encoding) {
  const random = new Random(1);
  const subjects = readSubjects();
  const folds = [];
  for (const fold of range(FOLDS))
    folds.push(
      await foldOf(
        subjects.filter((_, place) => place % FOLDS === fold),
        encoding,
        random,
      ),
    );
  const scaling = scalingOf(
    folds.flatMap(({ all }) => all),
    ({ anchors }) => anchors.length,
    random,
  );

  // Each network leaves out one fold of the subjects, and is calibrated and measured on that.
  const members = [];
  for (const fold of folds) {
    const network = new MatcherNetwork(scaling, WIDTH, members.length);
    await network.fit(
      folds.flatMap((other) => (other === fold ? [] : other.all)),
      { epochs: EPOCHS },
      random,
    );
    members.push({ network, heldOut: fold.plain });
  }
  const heldOut = (sort) =>
    members.flatMap(({ network, heldOut }) =>
      heldOut.map((graph) => ({ terms: graph[sort], logits: network.logits(graph[sort]) })),
    );
  const lists = heldOut("worded");
  const surprises = SHARPNESSES.map((sharpness) =>
    sum(lists.flatMap(({ terms, logits }) => terms.map((term, place) => surprise(term, logits[place], sharpness)))),
  );
  const sharpness = SHARPNESSES[surprises.indexOf(Math.min(...surprises))];
  const tempered = (logits) => logits.map((some) => some.map((logit) => sharpness * logit));
  const hidden = heldOut("hidden");
  const doubt = (cause) => mean(hidden.map(({ terms, logits }) => doubtOf(terms, tempered(logits), cause)));

  const answers = lists.flatMap(({ terms, logits }) => answersTo(terms, tempered(logits)));
  const sure = answers.filter(({ confidence }) => confidence >= SURE);
  console.log(encoding.strongEncoder ?? encoding.encoder, {
    terms: answers.length,
    right: mean(answers.map(({ isRight }) => isRight)),
    sure: sure.length,
    promised: mean(sure.map(({ confidence }) => confidence)),
    delivered: mean(sure.map(({ isRight }) => isRight)),
    sharpness,
  });

  return {
    features: [...PAIR_FEATURE_NAMES, ...TERM_FEATURE_NAMES],
    scaling,
    weights: sideBySide(
      members.map(({ network }) => weightsOf(network)),
      sharpness / FOLDS,
    ),
    doubts: { renamed: doubt("renamed"), foreign: doubt("foreign") },
  };
}

/** One wide network, whose logits are the sum of the members' times a factor. */
function sideBySide(members, factor) {
  const columns = (name) =>
    range(members[0][name].length / WIDTH).flatMap((row) =>
      members.flatMap((member) => member[name].slice(row * WIDTH, (row + 1) * WIDTH)),
    );
  const rows = (name, end) => members.flatMap((member) => member[name].slice(0, end).map((weight) => factor * weight));
  const summed = (name) =>
    members[0][name].map((_, place) => factor * sum(members.map((member) => member[name][place])));
  const ofHidden = WIDTH * UNLISTED.length;
  return {
    pair: columns("pair"),
    context: columns("context"),
    bias: columns("bias"),
    ofPair: rows("ofPair"),
    direct: summed("direct"),
    ofContext: [...rows("ofContext", ofHidden), ...summed("ofContext").slice(ofHidden)],
    unlisted: summed("unlisted"),
  };
}

const [, , name] = process.argv;
if (!["quick", "strong"].includes(name)) throw new Error('Say which weights to learn: "quick" or "strong".');
const context = { hub: readConfig(process.env).hub, vectorStore: storeInMemory() };
await startBackend();
const strongEncoder = name === "strong" ? strongEncoderFor("en", {}) : undefined;
writeWeights(
  "parents/matcher",
  await learn({ encoder: sentenceEncoderFor("en", {}), strongEncoder, lexicon: true }),
  name,
);
