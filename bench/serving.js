import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import pg from "pg";
import { startEmbeddedPostgres } from "../dist/db/embedded-postgres.js";
import { collect } from "../tests/support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../tests/support/groceries.js";
import { gigabytes, median, printFigures, report, withServer } from "./harness.js";
import { readTaxonomy, toCsv } from "./taxonomies.js";

const CLIENTS = 8;
const ROUNDS = 9;
const ROUND_MS = 1500;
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

function reads(graph, conceptKey) {
  const list = (name, order, inner = "") => `${name}(first: 20${order}) { nodes { key label ${inner} } }`;
  const tree = (order) => list("roots", order, list("children", order, list("children", order)));
  const page = (order) => `key label ${list("parents", order)} ${list("children", order)}`;
  const search = 'search(text: "table", first: 20) { nodes { key label } }';
  const [ours, theirs] = ["graph", "graph: graphByKey"].map(
    (field) => (selection) => `{ ${field}(key: "${graph}") { ${selection} } }`,
  );
  const order = ", orderBy: LABEL_ASC";
  return {
    "a three-level tree": [ours(tree("")), theirs(tree(order)), { atLeast: 1.2 }],
    "a concept page": [
      ours(`concept(key: "${conceptKey}") { ${page("")} }`),
      `{ concept: conceptByGraphIdAndKey(graphId: 1, key: "${conceptKey}") { ${page(order)} } }`,
    ],
    "a search": [ours(search), theirs(search)],
  };
}

const agent = new Agent({ keepAlive: true });

async function post(url, query) {
  const sent = request(`${url}/graphql`, { method: "POST", agent, headers: { "content-type": "application/json" } });
  return text((await once(sent.end(JSON.stringify({ query })), "response"))[0]);
}

async function rate(url, query) {
  let answered = 0;
  const end = performance.now() + ROUND_MS;
  await Promise.all(
    Array.from({ length: CLIENTS }, async () => {
      for (; performance.now() < end; answered++) assert(!(await post(url, query)).includes('"errors"'));
    }),
  );
  return (1000 * answered) / ROUND_MS;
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
      const urls = [api.url, `http://127.0.0.1:${(await once(rival, "message"))[0]}`];
      const branch = concepts.find(
        ({ id, parentIds }) =>
          parentIds.length > 0 && concepts.filter((child) => child.parentIds[0] === id).length >= 10,
      );
      for (const [name, [ours, theirs, target]] of Object.entries(reads(graph, branch.id))) {
        const answers = [await post(urls[0], ours), await post(urls[1], theirs)];
        const [own, other] = answers.map((answer) => answer.match(/"label":".*?"/g));
        assert.deepEqual(other, own, answers[1]);
        // They take turns, and the first rounds only warm them up.
        const rates = [];
        for (let round = -3; round < ROUNDS; round++)
          rates.push([await rate(urls[0], ours), await rate(urls[1], theirs)]);
        const [taxograft, postgraphile] = [0, 1].map((side) => median(rates.slice(-ROUNDS).map((pair) => pair[side])));
        printFigures(`${name}, in requests a second`, { concepts: own.length, taxograft, postgraphile });
        report("  rate over PostGraphile's", taxograft / postgraphile, target);
      }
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
