import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import pg from "pg";
import { groupBy, sum, unique } from "../dist/common/collections.js";
import { startEmbeddedPostgres } from "../dist/db/embedded-postgres.js";
import { collect } from "../tests/support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../tests/support/groceries.js";
import { gigabytes, median, printFigures, report, seconds, withServer } from "./harness.js";
import { readTaxonomy, toCsv } from "./taxonomies.js";

const CLIENTS = 8;
const ROUNDS = 9;
const ROUND_MS = 1000;
const WRITES_PER_SECOND = 10;
const SOAK = { rounds: 8, operations: 600 };

// Views over the same tables, so that PostGraphile returns the same lists in the same order. Postgres inlines them.
const COLUMNS = 'concepts.id, concepts.graph_id, key, label COLLATE "taxograft-en" AS label';
const SMART_TAGS = {
  graphs: "@primaryKey id\n@unique key",
  concepts:
    "@primaryKey id\n@unique graph_id,key\n@foreignKey (graph_id) references graphs (id)|@foreignFieldName concepts",
  roots: "@primaryKey id\n@foreignKey (graph_id) references graphs (id)|@foreignFieldName roots",
  children: `@primaryKey parent_id,id
@foreignKey (parent_id) references roots (id)|@fieldName root|@foreignFieldName children
@foreignKey (parent_id) references concepts (id)|@fieldName concept|@foreignFieldName children
@foreignKey (parent_id) references children (id)|@fieldName above|@foreignFieldName children
@unique id`,
  parents: "@primaryKey child_id,id\n@foreignKey (child_id) references concepts (id)|@foreignFieldName parents",
};
const RIVAL_SCHEMA = `
  CREATE SCHEMA rival;
  CREATE VIEW rival.graphs AS SELECT id, key FROM graphs;
  CREATE VIEW rival.concepts AS SELECT ${COLUMNS} FROM concepts;
  CREATE VIEW rival.roots AS SELECT concepts.id, roots.graph_id, key, label COLLATE "taxograft-en" AS label
    FROM roots JOIN concepts ON id = concept_id WHERE NOT deprecated;
  CREATE VIEW rival.children AS SELECT ${COLUMNS}, parent_id FROM edges JOIN concepts ON concepts.id = child_id WHERE NOT deprecated;
  CREATE VIEW rival.parents AS SELECT ${COLUMNS}, child_id FROM edges JOIN concepts ON concepts.id = parent_id;
  CREATE FUNCTION rival.graphs_search(graph rival.graphs, text text) RETURNS SETOF rival.concepts STABLE LANGUAGE sql AS $$
    SELECT ${COLUMNS} FROM concepts WHERE graph_id = graph.id AND NOT deprecated AND words LIKE '% ' || text || '%'
    ORDER BY CASE WHEN text = ANY(names) THEN 0 WHEN strpos(words, E'\\n ' || text) > 0 THEN 1 ELSE 2 END, length(label), 4, id $$;
  ${Object.entries(SMART_TAGS)
    .map(([view, tags]) => `COMMENT ON VIEW rival.${view} IS '${tags}';`)
    .join("")}`;

/** Each read has our query, PostGraphile's, the values that its variable takes in turn, and the ratio to reach. */
function reads(graph, concepts) {
  const list = (name, order, inner = "") => `${name}(first: 20${order}) { nodes { key label ${inner} } }`;
  const tree = (order) => list("children", order, list("children", order, list("children", order)));
  const page = (order) => `key label ${list("parents", order)} ${list("children", order)}`;
  const ofConcept = (selection) => ({
    ours: `query ($value: String!) { graph(key: "${graph}") { concept(key: $value) { ${selection("")} } } }`,
    theirs: `query ($value: String!) { conceptByGraphIdAndKey(graphId: 1, key: $value) { ${selection(", orderBy: LABEL_ASC")} } }`,
  });
  const search = (field) =>
    `query ($value: String!) { ${field}(key: "${graph}") { search(text: $value, first: 20) { nodes { key label } } } }`;

  const children = groupBy(concepts, ({ parentIds }) => parentIds[0]);
  const countBelow = ({ id }, levels) =>
    levels === 0 ? 0 : sum((children.get(id) ?? []).slice(0, 20).map((child) => 1 + countBelow(child, levels - 1)));
  const keysWith = (least, levels) =>
    concepts.filter((one) => countBelow(one, levels) >= least).map(({ id }) => String(id));
  const words = unique(concepts.flatMap(({ label }) => label.toLowerCase().match(/\b[a-z]{4,}\b/g) ?? []));
  return {
    "a three-level tree": { ...ofConcept(tree), values: keysWith(100, 3), target: 3 },
    "a concept page": { ...ofConcept(page), values: keysWith(5, 1), target: 1.5 },
    // Ours also gives near spellings, so the answers differ.
    "a search": { ours: search("graph"), theirs: search("graphByKey"), values: words, target: 1.2, differs: true },
  };
}

const agent = new Agent({ keepAlive: true });

async function post(url, query, variables) {
  const sent = request(`${url}/graphql`, { method: "POST", agent, headers: { "content-type": "application/json" } });
  const answer = await text((await once(sent.end(JSON.stringify({ query, variables })), "response"))[0]);
  assert(!answer.includes('"errors"'), answer);
  return answer;
}

/** Gives the rate of one more round each time, going on through the values. */
function meter(url, query, values) {
  let asked = 0;
  return async () => {
    const before = asked;
    const elapsed = await seconds(() => {
      const end = performance.now() + ROUND_MS;
      return Promise.all(
        Array.from({ length: CLIENTS }, async () => {
          while (performance.now() < end) await post(url, query, { value: values[asked++ % values.length] });
        }),
      );
    });
    return (asked - before) / elapsed;
  };
}

async function compare(title, urls, { ours, theirs, values }, target) {
  const meters = [meter(urls.ours, ours, values), meter(urls.theirs, theirs, values)];
  // They take turns, and the first rounds only warm them up.
  const rates = [];
  for (let round = -3; round < ROUNDS; round++) rates.push([await meters[0](), await meters[1]()]);
  const [taxograft, postgraphile] = [0, 1].map((side) => median(rates.slice(-ROUNDS).map((pair) => pair[side])));
  printFigures(`${title}, in requests a second`, { values: values.length, taxograft, postgraphile });
  report("  rate over PostGraphile's", taxograft / postgraphile, { atLeast: target });
}

async function expectSameAnswers(urls, { ours, theirs, values }) {
  const labelsIn = (answer) => answer.match(/"label":".*?"/g);
  for (const value of values.slice(0, 20))
    assert.deepEqual(
      labelsIn(await post(urls.ours, ours, { value })),
      labelsIn(await post(urls.theirs, theirs, { value })),
    );
}

/** Renames a concept ten times a second, through our API, in both sides' rounds. */
async function whileWriting(api, graph, work) {
  const { nodes } = (await api.graph(graph, "concepts(first: 1000) { nodes { id label } }")).concepts;
  const query = "mutation ($input: UpdateConceptInput!) { updateConcept(input: $input) { change { revision } } }";
  const writes = [];
  const timer = setInterval(() => {
    const { id, label } = nodes[writes.length % nodes.length];
    writes.push(post(api.url, query, { input: { conceptId: id, label: `${label} ${writes.length}` } }));
  }, 1000 / WRITES_PER_SECOND);
  await work().finally(() => clearInterval(timer));
  for (const answer of await Promise.all(writes)) assert.match(answer, /"revision"/);
}

export function serving() {
  return withServer(async ({ api, home }) => {
    const concepts = readTaxonomy("shopify-en");
    const graph = await api.createGraph(toCsv(concepts));
    const postgres = await startEmbeddedPostgres(home);
    const client = new pg.Client(postgres.url);
    await client.connect();
    await client.query(RIVAL_SCHEMA).finally(() => client.end());
    const rival = fork(new URL("postgraphile.js", import.meta.url), {
      env: { DATABASE_URL: postgres.url, NODE_ENV: "production" },
    });
    try {
      const urls = { ours: api.url, theirs: `http://127.0.0.1:${(await once(rival, "message"))[0]}` };
      const allReads = Object.entries(reads(graph, concepts));
      for (const [name, read] of allReads) {
        if (!read.differs) await expectSameAnswers(urls, read);
        await compare(name, urls, read, read.target);
      }
      await whileWriting(api, graph, async () => {
        for (const [name, read] of allReads) await compare(`${name} beside writes`, urls, read, 1);
      });
    } finally {
      rival.kill();
      agent.destroy();
      await postgres.release();
    }
  });
}

/** Reads, writes, model calls and short-lived sockets, all with texts that never repeat. */
export function soak() {
  return withServer(async (server) => {
    const { api } = server;
    const graph = await api.createGraph(GROCERIES);
    await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
    const memory = [];
    for (let round = 0; round < SOAK.rounds; round++) {
      const samples = [];
      for (let count = 0; count < SOAK.operations; count += 5) {
        const label = `melon ${round} ${count}`;
        const [{ suggestions }] = await Promise.all([
          api.ask("suggestParents", { graph, label }, "suggestions { id }"),
          api.graph(graph, `search(text: "${label}") { totalCount } roots { nodes { children { nodes { label } } } }`),
          collect(api.subscribe(`{ graph(key: "${graph}") { concept(key: "${label}") { id } } }`)),
        ]);
        const { change } = await api.commit("approveSuggestions", { ids: [suggestions[0].id] }, "change { id }");
        await api.commit("undoChange", { changeId: change.id });
        if (count % 50 === 0) samples.push(gigabytes(server));
      }
      memory.push(median(samples));
    }
    printFigures("GB in each round", { ...memory });
    report("memory in the last round over halfway", memory.at(-1) / memory[SOAK.rounds / 2 - 1], { atMost: 1.1 });
  });
}
