// Taxonomies with some leaves hidden, each with the articles that name the most of its concepts.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../dist/common/collections.js";
import { english } from "../dist/ml/language/english.js";
import { Random } from "../dist/ml/random.js";
import { candidatesOf, knownKeys } from "../dist/ml/terms/candidates.js";
import { keyOf } from "../dist/ml/terms/forms.js";
import { TermSurvey } from "../dist/ml/terms/survey.js";
import { articleFinder, articlesAbout, articlesIn, linesOf } from "./wikipedia.js";

const HIDDEN_SHARE = 0.3;
const ARTICLES = 50;
const ARTICLE_CHARACTERS = 10_000;

/** From the concepts.tsv and edges.tsv of a benchmark's set. */
export function subjectIn(folder) {
  const rowsOf = (file) =>
    linesOf(readFileSync(join(folder, file)))
      .slice(1)
      .map((line) => line.split("\t"));
  const edges = groupBy(rowsOf("edges.tsv"), ([, child]) => child);
  const concepts = rowsOf("concepts.tsv").map(([id, label]) => ({
    id,
    label,
    parentIds: (edges.get(id) ?? []).map(([parent]) => parent),
  }));
  return { name: basename(folder), concepts, terms: [] };
}

/** A trial's `wanted` are the keys of the hidden leaves that two of its articles name. */
export async function* trialsOf(subjects, folder, encoder) {
  const labelsOf = (concepts) => concepts.map(({ label }) => label);
  const articlesWith = articleFinder(
    articlesIn(folder, ARTICLE_CHARACTERS),
    labelsOf(subjects.flatMap(({ concepts }) => concepts)),
  );
  for (const { name, concepts: all, terms } of subjects) {
    const parentIds = new Set(all.flatMap((concept) => concept.parentIds));
    const leaves = all.filter(({ id }) => !parentIds.has(id));
    const hidden = new Set(new Random(1).sample(leaves, Math.round(HIDDEN_SHARE * leaves.length)));
    const concepts = all.filter((concept) => !hidden.has(concept));
    const articles = articlesAbout(labelsOf(all), articlesWith, ARTICLES);
    const known = knownKeys(concepts);
    const survey = new TermSurvey(english, known);
    for (const article of articles) survey.read(article);
    const isNamedTwice = (label) => articlesWith(label).filter((article) => articles.includes(article)).length > 1;
    const wanted = labelsOf([...hidden])
      .filter(isNamedTwice)
      .map(keyOf)
      .filter((key) => !known.has(key));
    const members = labelsOf([...hidden, ...terms.filter(({ is }) => is !== "foreign")]).map(keyOf);
    const rowsWith = async (lexicon) =>
      (await candidatesOf(survey, { concepts, language: english, encoder, lexicon })).map((candidate) => ({
        ...candidate,
        key: keyOf(candidate.spellings[0]),
      }));
    yield {
      name,
      wanted,
      members: new Set(members),
      withLexicon: await rowsWith(true),
      withoutLexicon: await rowsWith(false),
    };
  }
}
