// Records what a released version stores and answers, for upgrade.test.ts. Run it once for each release:
//
//   node tests/upgrade/record-release.js CHECKOUT NAME
//
// CHECKOUT is a built checkout of the release, and pg_dump (18 or later) must be on the PATH. It writes into the folder NAME:
//
//   archive.jsonl.gz   The export of an invented graph, less the weights of outdated models, which are never read.
//   database.sql.gz    The whole database, as plain SQL. The model's weights are left out, since the archive has the
//                      same rows. Its secret for signing suggestion ids was made for this run, and guards nothing.
//   answers.json       What the release answered about that graph.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { startEmbeddedPostgres } from "../../dist/db/embedded-postgres.js";
import { isOutdated } from "../../dist/models/store.js";
import { succeeded } from "../support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { serve } from "../support/process.js";

/** A ranker on the default strong encoder would be over twice the size. */
const SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2";

const PRODUCTS = ["apple", "pear", "cheddar"].flatMap((concept) =>
  ["Farm", "Organic", "Sliced", "Value"].map((range) => ({ name: `${range} ${concept}`, concepts: [concept] })),
);

/** Put to the models that an upgrade must leave as they are. */
const QUESTIONS = [
  ["classify", { name: "Mature cheddar", limit: 3 }, "concept { key }"],
  ["expandSet", { seeds: ["Farm pear", "Organic pear"], limit: 2 }, "name"],
];

const CONTENT = `language revision conceptCount edgeCount
  concepts(first: 100, includeDeprecated: true) { nodes {
    key deprecated texts { kind value language } parentEdges { nodes { origin parent { key } model { version } } }
  } }
  entities { nodes { name description memberships { nodes { origin concept { key } span { start end text } } } } }
  changes(first: 100) { nodes { revision kind summary actor createdAt } }
  models { nodes { kind version active graphRevision settings validation { examples hit1 mrr } } }
  reviewQueue(filter: { status: null }, order: OLDEST_FIRST) { nodes {
    confidence review { status reason decidedBy }
    ... on ParentSuggestion { label parent { key } }
    ... on ConceptSuggestion { span { text } }
  } }`;

async function fill(api) {
  const graph = await api.createGraph(GROCERIES);
  await api.importLines(graph, "entities", [
    { name: "Old Harbour", description: "Old Harbour is a smoked cheese.", concepts: ["cheddar"] },
    { name: "Pink Dawn", concepts: ["apple"] },
  ]);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);

  const queue = async (name, input) =>
    succeeded(await api.ended((await api.commit(name, { graph, ...input }, "job { id }")).job.id));
  await queue("placeTerms", { terms: ["camembert", "turnip", "cocoa"].map((label) => ({ label })) });
  await queue("extractFromEntities");
  const { reviewQueue } = await api.graph(
    graph,
    "reviewQueue { nodes { id ... on ParentSuggestion { label } ... on ConceptSuggestion { span { text } } } }",
  );
  const best = (text) => [reviewQueue.nodes.find(({ label, span }) => (label ?? span?.text) === text).id];
  await api.as("Ann").commit("approveSuggestions", { ids: best("camembert") });
  await api.as("Ann").commit("approveSuggestions", { ids: best("smoked cheese") });
  // Approving a new concept starts a job that places it.
  for (const { id } of (await api.graph(graph, "jobs { nodes { id } }")).jobs.nodes) succeeded(await api.ended(id));
  await api.as("Ben").commit("rejectSuggestions", { ids: best("cocoa"), reason: "We sell it as a powder" });
  await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "plum") });
  await api.importLines(graph, "entities", PRODUCTS);
  for (const kind of ["CLASSIFIER", "SET_EXPANDER"]) await api.train(graph, kind);
  return graph;
}

async function answersOf(api, graph) {
  const rankings = {};
  for (const label of ["sardine", "apricot", "emmental", "cauliflower"]) {
    const input = { graph, label, limit: 1 };
    const [{ id, parent }] = (await api.ask("suggestParents", input, "suggestions { id parent { key } }")).suggestions;
    rankings[label] = { id, parent: parent.key };
  }
  const answers = [];
  for (const [query, input, fields] of QUESTIONS) {
    const selection = `model { version } suggestions { confidence ${fields} }`;
    answers.push({ query, input, selection, answer: await api.ask(query, { graph, ...input }, selection) });
  }
  const content = await api.graph(graph, CONTENT);
  return { graph, selection: CONTENT.replaceAll(/\s+/g, " "), content, rankings, answers };
}

function withoutOutdatedWeights(archive) {
  const lines = String(gunzipSync(archive)).split(/(?<=\n)/);
  const rowsOf = (name, line) => {
    const { table, rows = [] } = JSON.parse(line);
    return table === name ? rows : [];
  };
  const outdated = lines.flatMap((line) => rowsOf("models", line)).filter(isOutdated);
  const isNeeded = (line) =>
    !rowsOf("model_chunks", line).some((chunk) => outdated.some(({ id }) => id === chunk.model_id));
  return gzipSync(lines.filter(isNeeded).join(""), { level: 9 });
}

function dumpOf(url) {
  const flags = ["--inserts", "--no-owner", "--no-privileges", "--exclude-table-data=model_chunks"];
  // Lines that start with a backslash are commands for psql, and the tests restore without it.
  return execFileSync("pg_dump", [...flags, url], { encoding: "utf8" }).replaceAll(/^\\(un)?restrict .*\n/gm, "");
}

const [checkout, name] = process.argv.slice(2);
if (!name) throw new Error("Usage: node tests/upgrade/record-release.js CHECKOUT NAME");
const folder = join(import.meta.dirname, name);
const home = mkdtempSync(join(tmpdir(), "taxograft-release-"));
const postgres = await startEmbeddedPostgres(home);
try {
  const { api, stop } = await serve(
    { DATABASE_URL: postgres.url, TAXOGRAFT_HOME: home, TAXOGRAFT_STRONG_ENCODER: SMALL_ENCODER },
    { main: resolve(checkout, "dist/cli/main.js") },
  );
  try {
    const graph = await fill(api);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "answers.json"), `${JSON.stringify(await answersOf(api, graph))}\n`);
    writeFileSync(join(folder, "archive.jsonl.gz"), withoutOutdatedWeights(await api.export(graph, "archive")));
  } finally {
    await stop();
  }
  writeFileSync(join(folder, "database.sql.gz"), gzipSync(dumpOf(postgres.url), { level: 9 }));
} finally {
  await postgres.release();
  rmSync(home, { recursive: true, force: true });
}
