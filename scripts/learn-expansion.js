// Learns the weights that rank the members of a set and give their probabilities, from the classes of expansion-classes.txt.
// Usage, after a build: node scripts/learn-expansion.js FOLDER INDEX_FILE
// FOLDER holds the corpus.jsonl.gz and entities.txt of the benchmark's Wikipedia set, none of whose queries are read.
// The index is kept in INDEX_FILE for the next run. It also prints how the weights do on classes that they were not fitted on.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { groupBy, mean, range } from "../dist/common/collections.js";
import { calibrationError } from "../dist/ml/probability/calibration.js";
import { fitChoices } from "../dist/ml/probability/choice-model.js";
import { Random } from "../dist/ml/random.js";
import { CandidatePool, RESEMBLANCES } from "../dist/ml/sets/candidates.js";
import { SetGrower } from "../dist/ml/sets/cgexpan.js";
import { ClassNamer } from "../dist/ml/sets/class-names.js";
import { Encoders } from "../dist/ml/sets/encoders.js";
import { indexCorpus } from "../dist/ml/sets/index-corpus.js";
import { readNames } from "../dist/ml/sets/indexed-names.js";
import { CORE_SIZE, evidenceOf, probabilityOf, standingsOf } from "../dist/ml/sets/membership.js";
import { DEFAULT_EXPANSION, DEFAULT_MENTIONS_PER_NAME } from "../dist/ml/sets/settings.js";
import { likenessIn, Shortlist } from "../dist/ml/sets/shortlist.js";
import { expanderModels } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { averagePrecision, judged, readClasses } from "./expansion-classes.js";
import { linesOf, paragraphsIn } from "./wikipedia.js";

const WEIGHTS_FILE = "src/ml/sets/usual-weights.json";
const MEMBERS_PER_QUERY = 8;
const RIVALS = 32;
/** The confidences are fitted on as much of a list as people read. */
const LISTED = 50;
const FOLDS = 3;
const SEED_COUNTS = [1, 2, 3, 3, 3, 5];
/** Naming a class is slow, and a query may do without, so only this share do it. */
const NAMED_SHARE = 0.2;
/** Draws the first shortlists, before any weights are learnt. */
const FIRST_LIKENESS = RESEMBLANCES.map((name) => (["commonness", "alone"].includes(name) ? 0 : 5));

const [folder, indexFile] = process.argv.slice(2);
if (!indexFile) throw new Error("Name the folder of the corpus, and a file to keep its index in.");
const entities = linesOf(readFileSync(join(folder, "entities.txt"))).map((name, index) => ({
  entityId: index + 1,
  name,
}));
const classes = readClasses();
const { hub } = readConfig(process.env);
const random = new Random(1);
const checkpoint = async () => undefined;

async function indexed() {
  const documents = paragraphsIn(folder).map((paragraph, index) => ({ ...paragraph, id: index + 1 }));
  const settings = { mining: false, mentionsPerName: DEFAULT_MENTIONS_PER_NAME };
  const caller = { report: checkpoint, loadPrevious: checkpoint, documentsAfter: async (id) => documents.slice(id) };
  return indexCorpus(
    { ...expanderModels("en", {}), entities, waitingNames: [], aliases: [], documentCount: documents.length, settings },
    { hub, caller },
  );
}

if (!existsSync(indexFile)) writeFileSync(indexFile, serialize((await indexed()).model));
const model = deserialize(readFileSync(indexFile));
const index = readNames(model);
const encoders = await Encoders.load(model.manifest.settings, { hub }, model.parts);
const namer = new ClassNamer(encoders);

function poolOf({ includes = () => true, isMentioned }) {
  const subjects = entities.map((entity, place) => ({ ...entity, findings: isMentioned() ? index[place] : undefined }));
  return CandidatePool.build(
    subjects.filter(({ name }) => includes(name)),
    index,
    encoders,
    checkpoint,
  );
}

/** Some of the class, some of a few others, and some strays. */
async function smallGraph({ gold: members }, isMentioned) {
  const size = 7 + random.below(20);
  const gold = random.sample(members, size);
  const others = random.sample(classes, 1 + random.below(6)).flatMap((other) => random.sample(other.gold, size));
  const strays = random.sample(entities, random.below(2 * size)).map(({ name }) => name);
  const names = new Set([...gold, ...[...others, ...strays].filter((name) => !members.includes(name))]);
  return { gold, pool: await poolOf({ includes: (name) => names.has(name), isMentioned: () => isMentioned }) };
}

/** Graphs come large and small, and with documents for all of their names, for some, or for none. */
async function makeTrials() {
  const whole = { pool: await poolOf({ isMentioned: () => true }) };
  const bare = { pool: await poolOf({ isMentioned: () => false }) };
  const patchy = { pool: await poolOf({ isMentioned: () => random.next() < 0.5 }) };
  const trials = [];
  for (const [place, wanted] of classes.entries()) {
    const add = (kind, graph, seedCount = random.sample(SEED_COUNTS, 1)[0]) => {
      const trial = { ...wanted, ...graph, kind, fold: place % FOLDS };
      trials.push({ ...trial, seeds: random.sample(trial.gold, seedCount) });
    };
    for (const _ of range(2)) add(wanted.isNarrow ? "narrow classes" : "broad classes", whole, 3);
    if (place % 2 === 0) add("no documents", bare);
    else add("documents for half of the names", patchy);
    add("small graphs", await smallGraph(wanted, place % 2 === 0));
  }
  return trials;
}

function shortlistOf({ seeds: names, pool }, weights) {
  const seeds = names.map((seed) => pool.candidates.findIndex(({ name }) => name === seed));
  return Shortlist.draw(pool, { seeds, otherMembers: [], excluded: [] }, likenessIn(pool, "ALL", weights));
}

function labelled(trial, rows) {
  return judged(
    rows.map((row) => ({ ...row, name: trial.pool.candidates[row.place].name })),
    trial,
  );
}

/** A member must beat some names that are none. Their features are taken relative to its own, which makes it "none of them". */
function contests(rows) {
  const [members, rivals] = [rows.filter(({ isRight }) => isRight), rows.filter(({ isRight }) => !isRight)];
  return random.sample(members, MEMBERS_PER_QUERY).map((member) => ({
    options: random
      .sample(rivals, RIVALS)
      .map(({ features }) => features.map((value, at) => value - member.features[at])),
    right: [],
  }));
}

async function learnLikeness(trials) {
  const choices = [];
  for (const trial of trials) {
    const { seeds, places } = await shortlistOf(trial, FIRST_LIKENESS);
    const toSeeds = trial.pool.resemblanceTo(seeds);
    choices.push(
      ...contests(
        labelled(
          trial,
          places.map((place) => ({ place, features: toSeeds(place) })),
        ),
      ),
    );
  }
  return fitChoices(choices, { mean: RESEMBLANCES.map(() => 0), strength: 0.1 });
}

async function grown(trial, likeness) {
  const shortlist = await shortlistOf(trial, likeness);
  const settings = { ...DEFAULT_EXPANSION, ...(random.next() >= NAMED_SHARE && { guidance: "NONE" }) };
  const set = await new SetGrower(shortlist, namer, { size: CORE_SIZE, settings, checkpoint }).grow();
  return { ...trial, shortlist, evidence: await evidenceOf(shortlist, set, likeness) };
}

function listOf(trial, ranking) {
  return labelled(trial, standingsOf(trial.shortlist, trial.evidence, ranking)).slice(0, LISTED);
}

function learnMembership(trials) {
  const ranking = fitChoices(
    trials.flatMap((trial) => contests(labelled(trial, trial.evidence))),
    { mean: trials[0].evidence[0].features.map(() => 0), strength: 0.5 },
  );
  const listed = trials.flatMap((trial) => listOf(trial, ranking));
  const confidence = fitChoices(
    listed.map(({ features, isRight }) => ({ options: [features], right: isRight ? [0] : [] })),
    { mean: listed[0].features.map(() => 0), strength: 1 },
  );
  return { ranking, confidence };
}

function printCrossValidation(trials) {
  const byFold = range(FOLDS).map((fold) => learnMembership(trials.filter((trial) => trial.fold !== fold)));
  for (const [kind, ofKind] of groupBy(trials, (trial) => trial.kind)) {
    const lists = ofKind.map((trial) => {
      const { ranking, confidence } = byFold[trial.fold];
      return listOf(trial, ranking).map((row) => ({ ...row, confidence: probabilityOf(row, confidence) }));
    });
    const map = mean(lists.map((list, place) => averagePrecision(list, ofKind[place], LISTED)));
    console.log(
      `${kind}: ${lists.length} queries, MAP@50 ${map.toFixed(3)}, calibration error ${calibrationError(lists.flat()).toFixed(3)}`,
    );
  }
}

const queries = await makeTrials();
const likeness = await learnLikeness(queries);
const trials = [];
for (const query of queries) trials.push(await grown(query, likeness));
const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
writeFileSync(WEIGHTS_FILE, `${JSON.stringify({ likeness, ...learnMembership(trials) }, rounded)}\n`);
printCrossValidation(trials);
