// The articles of the benchmark's Wikipedia set, for the scripts that learn from running text.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { append, groupBy, sum } from "../dist/common/collections.js";

const MOST_WORDS = 3;

export const linesOf = (bytes) => bytes.toString().trim().split("\n");

export function paragraphsIn(folder) {
  return linesOf(gunzipSync(readFileSync(join(folder, "corpus.jsonl.gz")))).map((line) => JSON.parse(line));
}

/** The opening of each article, in whole lines. */
export function articlesIn(folder, characters) {
  const byArticle = groupBy(paragraphsIn(folder), ({ id }) => id.slice(0, id.lastIndexOf("#")));
  return [...byArticle.values()].map((paragraphs, index) => {
    const text = `${paragraphs.map((paragraph) => paragraph.text).join("\n")}\n`;
    return { id: index + 1, text: text.slice(0, text.lastIndexOf("\n", characters) + 1) };
  });
}

const stemsOf = (text) =>
  (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.replace(/(ies|es|s|y|e)$/, ""));

/** Gives the articles that have any of the names. It is crude, and owes nothing to the code that is being measured. */
export function articleFinder(articles, names) {
  const found = new Map(names.map((name) => [stemsOf(name).join(" "), new Set()]));
  const firstStems = new Set(names.map((name) => stemsOf(name)[0]));
  for (const article of articles) {
    const stems = stemsOf(article.text);
    stems.forEach((stem, at) => {
      if (!firstStems.has(stem)) return;
      for (let count = 1; count <= MOST_WORDS; count++) found.get(stems.slice(at, at + count).join(" "))?.add(article);
    });
  }
  return (name) => [...found.get(stemsOf(name).join(" "))];
}

/** The articles with the most of these names, where a rare name counts for more. */
export function articlesAbout(names, articlesWith, count) {
  const weights = new Map();
  for (const articles of names.map(articlesWith))
    for (const article of articles)
      append(weights, article, 1 / Math.log(1 + articles.length) ** 2 / (1 + 4 / articles.length));
  return [...weights]
    .sort(([, a], [, b]) => sum(b) - sum(a))
    .slice(0, count)
    .map(([article]) => article);
}
