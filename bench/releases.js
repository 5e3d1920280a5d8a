import pg from "pg";
import { startEmbeddedPostgres } from "../dist/db/embedded-postgres.js";
import { Random } from "../dist/ml/random.js";
import { median, printFigures, report, seconds, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

const RELEASES = 10;
const EDITS_APART = 100;
/** The edits take leaves from the end, and the reads ask for concepts among these first ones. */
const CONCEPTS_READ = 1000;

/** By name: how many times it is asked, and its fields for a concept. */
const READS = {
  "a page of children": {
    rounds: 500,
    fields: ({ id }) => `concept(key: "${id}") { children { nodes { label childCount } } }`,
  },
  "a concept's page": {
    rounds: 500,
    fields: ({ id }) =>
      `concept(key: "${id}") { label definition paths { label slug } parents { nodes { label } } attributes { value } }`,
  },
  "a tree of three levels": {
    rounds: 200,
    fields: ({ id }) =>
      `tree(under: "${id}") { concept { label } children { concept { label } children { concept { label } } } }`,
  },
  "a search": {
    rounds: 500,
    fields: ({ label }) => `search(text: "${label.split(" ")[1].slice(0, 5)}") { nodes { label } }`,
  },
  "a page of descendants": {
    rounds: 200,
    fields: ({ id }) => `concept(key: "${id}") { descendants { nodes { label } } }`,
  },
  "a page of all concepts": { rounds: 30, fields: () => "concepts { nodes { label } }" },
};

export function releases() {
  return withServer(async ({ api, home }) => {
    const large = await graphWithRelease(api, 100_000);
    const bytesOfOne = await storedBytes(home);
    await addReleases(api, large);
    const bytesOfTen = await storedBytes(home);
    printFigures("megabytes", { "one release": bytesOfOne / 2 ** 20, "ten releases": bytesOfTen / 2 ** 20 });
    report("the storage of ten releases over that of one", bytesOfTen / bytesOfOne, { atMost: 2 });

    await compareReads(api, large);
    const small = await graphWithRelease(api, 10_000);
    await addReleases(api, small);
    await compareDiffs(api, large, small);
  });
}

async function graphWithRelease(api, size) {
  const concepts = syntheticTaxonomy(size);
  const key = await api.createGraph(toCsv(concepts));
  await api.commit("createRelease", { graph: key, name: "v1" });
  return { key, concepts };
}

/** The edits rename, move, add, merge and delete in turn. */
async function addReleases(api, { key: graph, concepts }) {
  const random = new Random(1);
  const leaves = concepts.slice(-RELEASES * EDITS_APART);
  for (let number = 2; number <= RELEASES; number++) {
    for (let edit = 0; edit < EDITS_APART; edit++) {
      const leaf = leaves.pop();
      const conceptId = await api.conceptId(graph, String(leaf.id));
      const otherId = await api.conceptId(graph, String(random.below(CONCEPTS_READ)));
      const label = `new ${leaf.label}`;
      const edits = [
        () => api.commit("updateConcept", { conceptId, label }),
        () => api.commit("moveConcept", { conceptId, parentId: otherId }),
        () => api.commit("createConcept", { graph, label, parentIds: [otherId] }),
        () => api.commit("mergeConcept", { conceptId, intoId: otherId }),
        () => api.commit("deleteConcept", { conceptId }),
      ];
      await edits[edit % edits.length]();
    }
    await api.commit("createRelease", { graph, name: `v${number}` });
  }
}

/** Of the whole database, with the history and the indexes. */
async function storedBytes(home) {
  const postgres = await startEmbeddedPostgres(home);
  const client = new pg.Client(postgres.url);
  await client.connect();
  const { rows } = await client.query("SELECT pg_database_size(current_database())::float8 AS bytes");
  await client.end();
  await postgres.release();
  return rows[0].bytes;
}

/** The median milliseconds of each piece of work. They take turns, and at going first, so that other load hits all alike. */
async function inTurns(rounds, works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const turn of works.keys()) {
      const index = (round + turn) % works.length;
      times[index].push(await seconds(() => works[index](round)));
    }
  }
  return times.map((own) => 1000 * median(own));
}

/** The oldest release is the one furthest from the stored rows. */
async function compareReads(api, { key, concepts }) {
  const read = (fields, release) =>
    api.query(`query ($key: String!, $release: String) { graph(key: $key, release: $release) { ${fields} } }`, {
      key,
      release,
    });
  // A search waits until the taxonomy is in memory.
  const load = (release) => seconds(() => read('search(text: "a") { totalCount }', release));
  await load();
  printFigures("seconds", { "the release's first read, which loads it": await load("v1") });
  for (const [name, { rounds, fields }] of Object.entries(READS)) {
    const ask = (release) => (round) => read(fields(concepts[(round * 29) % CONCEPTS_READ]), release);
    const [present, release] = await inTurns(rounds, [ask(), ask("v1")]);
    printFigures(`${name}, in ms`, { present, release });
    report(`${name}, in a release over the present`, release / present, { atMost: 1.2 });
  }
}

/** Through the export, which works the diff out each time. The API would keep it for a minute. */
async function compareDiffs(api, largeGraph, smallGraph) {
  for (const release of ["v2", `v${RELEASES}`]) {
    const options = { format: "diff", from: "v1", release };
    const ask = (graph) => () => api.http.get(`/graphs/${graph.key}/export`).query(options).expect(200);
    const [large, small] = await inTurns(15, [ask(largeGraph), ask(smallGraph)]);
    printFigures(`the diff from v1 to ${release}, in ms`, { "100,000 concepts": large, "10,000": small });
    report(`the diff from v1 to ${release} at 100,000 concepts over 10,000`, large / small, { atMost: 3 });
  }
}
