// Learns the weights that give the probabilities of names mined from documents, from the classes of mined-classes.txt.
// Usage, after a build and after learn-expansion.js: node scripts/learn-mined-confidence.js FOLDER INDEX_FILE
// FOLDER holds the corpus.jsonl.gz of the benchmark's Wikipedia set. The index is kept in INDEX_FILE for the next run.
// It also prints how the weights do on classes that they were not fitted on.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { mean, range, unique } from "../dist/common/collections.js";
import { calibrationError } from "../dist/ml/probability/calibration.js";
import { fitChoices } from "../dist/ml/probability/choice-model.js";
import { SetGrower } from "../dist/ml/sets/cgexpan.js";
import { Encoders } from "../dist/ml/sets/encoders.js";
import { GraphCandidates } from "../dist/ml/sets/graph-candidates.js";
import { indexCorpus } from "../dist/ml/sets/index-corpus.js";
import { readNames } from "../dist/ml/sets/indexed-names.js";
import { CORE_SIZE, evidenceOf, probabilityOf, standingsOf } from "../dist/ml/sets/membership.js";
import { singularOf } from "../dist/ml/sets/name-lookup.js";
import { DEFAULT_EXPANSION, DEFAULT_MENTIONS_PER_NAME } from "../dist/ml/sets/settings.js";
import { likenessIn, Shortlist } from "../dist/ml/sets/shortlist.js";
import usual from "../dist/ml/sets/usual-weights.json" with { type: "json" };
import { expanderModels } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { readClasses } from "./expansion-classes.js";
import { writeWeights } from "./taxonomy-files.js";
import { articleFinder, articlesAbout, articlesIn } from "./wikipedia.js";

const ARTICLE_CHARACTERS = 6000;
/** How many articles the corpus has for each class of expansion-classes.txt. Few of those are of common nouns. */
const ARTICLES = { commonNouns: 4, names: 1 };
const QUERIES_PER_CLASS = 2;
const SEEDS = 3;
/** So far down, every list is labelled. */
const LISTED = 25;
const KEPT_IN_THIN = 3;
const FOLDS = 5;
const SURE = 0.8;

const [folder, indexFile] = process.argv.slice(2);
if (!indexFile) throw new Error("Name the folder of the corpus, and a file to keep its index in.");
const { hub } = readConfig(process.env);
const checkpoint = async () => undefined;

async function indexed() {
  const lists = readClasses().map(({ gold }) => gold);
  const articlesWith = articleFinder(articlesIn(folder, ARTICLE_CHARACTERS), lists.flat());
  const documents = unique(
    lists.flatMap((gold) =>
      articlesAbout(gold, articlesWith, ARTICLES[/^\p{Ll}/u.test(gold[0]) ? "commonNouns" : "names"]),
    ),
  ).map(({ text }, index) => ({ id: index + 1, text }));
  const settings = { mining: true, mentionsPerName: DEFAULT_MENTIONS_PER_NAME };
  const caller = { report: checkpoint, loadPrevious: checkpoint, documentsAfter: async (id) => documents.slice(id) };
  const names = { entities: [], waitingNames: [], aliases: [] };
  return indexCorpus(
    { ...expanderModels("en", {}), ...names, documentCount: documents.length, settings },
    { hub, caller },
  );
}

if (!existsSync(indexFile)) writeFileSync(indexFile, serialize((await indexed()).model));
const model = deserialize(readFileSync(indexFile));
const encoders = await Encoders.load(model.manifest.settings, { hub }, model.parts);
const { pool, lookup } = await new GraphCandidates([], readNames(model), encoders).forQuery([], [], checkpoint);

/** Naming the class is slow, and hardly changes the scores. */
async function listFor(seeds, otherMembers) {
  const known = { seeds, otherMembers, excluded: [] };
  const shortlist = await Shortlist.draw(pool, known, likenessIn(pool, "ALL", usual.likeness));
  const settings = { ...DEFAULT_EXPANSION, guidance: "NONE" };
  const grown = await new SetGrower(shortlist, undefined, { size: CORE_SIZE, settings, checkpoint }).grow();
  const standings = standingsOf(shortlist, await evidenceOf(shortlist, grown, usual.likeness), usual.ranking);
  const listed = standings.slice(0, LISTED);
  return listed.map((standing, rank) => ({
    ...standing,
    name: pool.candidates[standing.place].name,
    // As it is served: never above the one before.
    confidenceBy: (weights) => Math.min(...listed.slice(0, rank + 1).map((above) => probabilityOf(above, weights))),
  }));
}

const rows = [];
for (const [place, { gold, ignore }] of readClasses("mined-classes.txt").entries()) {
  const [right, doubtful] = [gold, ignore].map((names) => new Set(names.map(singularOf)));
  for (const query of range(QUERIES_PER_CLASS)) {
    const seeds = gold.slice(query * SEEDS, (query + 1) * SEEDS).map((name) => lookup.find(name));
    const labelled = (list) =>
      list
        .filter(({ name }) => !doubtful.has(singularOf(name)))
        .map((row) => ({ ...row, fold: place % FOLDS, isRight: right.has(singularOf(row.name)) }));
    const rich = await listFor(seeds, []);
    // The corpus was chosen for its members. A user's may have few, and then the top of a list is near misses.
    const found = rich.filter(({ name }) => right.has(singularOf(name)) || doubtful.has(singularOf(name)));
    const thin = await listFor(
      seeds,
      found.slice(KEPT_IN_THIN).map((row) => row.place),
    );
    rows.push(...labelled(rich), ...labelled(thin));
  }
}

/** What one corpus cannot show, such as the effect of a short list, stays as it is for entities. */
function learn(some) {
  const choices = some.map(({ features, isRight }) => ({ options: [features], right: isRight ? [0] : [] }));
  return fitChoices(choices, { mean: usual.confidence, strength: 1 });
}

function report(title, confidenceOf) {
  const answers = rows.map((row) => ({ confidence: confidenceOf(row), isRight: row.isRight }));
  const sure = answers.filter(({ confidence }) => confidence >= SURE).map(({ isRight }) => Number(isRight));
  const error = calibrationError(answers).toFixed(3);
  console.log(
    `${title}: ${sure.length} of ${answers.length} sure, precision ${mean(sure).toFixed(3)}, calibration error ${error}`,
  );
}

const byFold = range(FOLDS).map((fold) => learn(rows.filter((row) => row.fold !== fold)));
report("With the weights for entities", (row) => row.confidenceBy(usual.confidence));
report("With their own", (row) => Math.min(...[usual.confidence, byFold[row.fold]].map(row.confidenceBy)));
writeWeights("sets", learn(rows), "mined");
