// The collections that the tagger's weights are learnt from. Each has `concepts`, and `documents` with the right ones as `ids`.
// The subjects, the news items and all the tags in tagged-texts/ are model-written and model-labelled.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { append, chunks, unique } from "../dist/common/collections.js";
import { labelsOnly, readShops } from "./filed-titles.js";

const SHOPS = ["bike-shop", "helpdesk-issues", "jobs", "marketplace-health"];
/** Of the articles, one in this many is also tagged with specific concepts. */
const ONE_IN = 3;

const linesOf = (name) =>
  readFileSync(new URL(`tagged-texts/${name}.txt`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n");

const conceptOf = (id, label, parentIds = []) => ({ id, key: `${id}`, label, synonyms: [], parentIds });

/** By name. A row of the corpus is a paragraph, whose id is the article's name, `#` and a number. */
function readArticles(corpusPath) {
  const paragraphs = new Map();
  for (const line of gunzipSync(readFileSync(corpusPath)).toString().trim().split("\n")) {
    const { id, text } = JSON.parse(line);
    append(paragraphs, id.slice(0, id.lastIndexOf("#")), text);
  }
  return paragraphs;
}

/** An outline of broad subjects. A line is `subject [< article article …]`. */
function library(articles) {
  const above = [];
  const idsOfArticle = new Map();
  const concepts = linesOf("library").map((line, id) => {
    const depth = line.search(/\S/) / 2;
    const [label, names] = line.trim().split(" < ");
    for (const name of names?.split(" ") ?? []) append(idsOfArticle, name, id);
    above[depth] = id;
    return conceptOf(id, label, depth > 0 ? [above[depth - 1]] : []);
  });
  const documents = [...idsOfArticle].map(([name, ids]) => ({
    title: name.replaceAll("_", " "),
    text: articles.get(name).join("\n"),
    ids,
  }));
  return { concepts, documents };
}

/** Each article's title is a concept too, as in a thesaurus that has a term for everything. Half lose their titles. */
function withSpecificConcepts({ concepts, documents }) {
  const specific = documents.map(({ title, ids }, place) =>
    conceptOf(concepts.length + place, title.replace(/ \(.*\)$/, ""), ids.slice(0, 1)),
  );
  return {
    concepts: [...concepts, ...specific],
    documents: documents.map(({ title, text, ids }, place) => ({
      title: place % 2 ? title : null,
      text,
      ids: [specific[place].id, ids[0]],
    })),
  };
}

/** Each article's title is a concept of a tree on other things, where it stands for another sense of the word. */
function withNamesakes({ concepts }, documents, random) {
  const parentIds = unique(concepts.flatMap((concept) => concept.parentIds));
  const firstId = 1 + Math.max(...concepts.map(({ id }) => id));
  const namesakes = documents.map(({ title }, place) =>
    conceptOf(firstId + place, title.replace(/ \(.*\)$/, ""), random.sample(parentIds, 1)),
  );
  return {
    concepts: [...concepts, ...namesakes],
    documents: documents.map(({ title, text }, place) => ({ title: place % 2 ? title : null, text, ids: [] })),
  };
}

/** A line is `text < concept [; concept]`, or ends in `!` if the tree has no place for it. */
function news({ concepts }) {
  const documents = linesOf("news-topics").map((line) => {
    const [, text, labels] = line.match(/^(.+) (?:!|< (.+))$/);
    const ids = labels?.split(" ; ").map((label) => concepts.find((concept) => concept.label === label).id);
    return { title: null, text, ids: ids ?? [] };
  });
  return { concepts, documents };
}

/** As a newsletter is: each paragraph has a subject of its own. */
function digests({ concepts, documents }, random) {
  const joined = [2, 4].flatMap((size) =>
    [...chunks(random.shuffled(documents), size)].map((some) => ({
      title: null,
      text: some.map(({ text }) => text).join("\n\n"),
      ids: unique(some.flatMap(({ ids }) => ids)),
    })),
  );
  return { concepts, documents: joined };
}

export function readCollections(corpusPath, random) {
  const trees = new Map(
    readShops().map((shop) => {
      const { concepts, items } = SHOPS.indexOf(shop.name) % 2 ? labelsOnly(shop) : shop;
      return [shop.name, { concepts: concepts.map((concept) => ({ ...concept, key: `${concept.id}` })), items }];
    }),
  );
  const broad = library(readArticles(corpusPath));
  const sampled = ({ concepts, documents }) => ({
    concepts,
    documents: random.sample(documents, Math.floor(documents.length / ONE_IN)),
  });
  const items = news(trees.get("news-topics"));
  return [
    { kind: "articles, broad subjects", ...broad },
    { kind: "articles, specific concepts", ...sampled(withSpecificConcepts(broad)) },
    { kind: "news items", ...items },
    { kind: "digests of news", ...digests(items, random) },
    ...SHOPS.flatMap((name) => {
      const { concepts, items } = trees.get(name);
      const short = items.map(({ name: text, description, ids }) => ({
        title: null,
        text: [text, description ?? []].flat().join(". "),
        ids,
      }));
      const foreign = random.sample(broad.documents, 12).map((document) => ({ ...document, ids: [] }));
      return [
        { kind: "a line of text", concepts, documents: short },
        { kind: "articles, with no fitting concept", concepts, documents: foreign },
        { kind: "articles, with only a namesake", ...withNamesakes({ concepts }, foreign, random) },
      ];
    }),
  ];
}
