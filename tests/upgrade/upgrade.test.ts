// What each release stored must open under today's code. record-release.js says how the recordings are made.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { migrate } from "../../src/db/migrate.js";
import { saveModel } from "../../src/models/store.js";
import { succeeded } from "../support/client.js";
import { createDatabase, useServer } from "../support/server.js";

const RELEASES = ["fbc67e8", "6294987"];

const recording = (release, name) => readFileSync(new URL(`${release}/${name}`, import.meta.url));
const isRanker = ({ kind }) => kind === "PARENT_RANKER";

describe.each(RELEASES)("from the release %s", (release) => {
  const read = (name) => recording(release, name);
  const recorded = JSON.parse(String(read("answers.json")));
  const archive = read("archive.jsonl.gz");
  const { graph } = recorded;

  describe("its database", () => {
    const settings = {};
    beforeAll(async () => {
      settings.DATABASE_URL = await restoreDump(read("database.sql.gz"), archive);
    });
    const api = useServer(settings);

    itWorksAsBefore(api, recorded);

    it("approves a suggestion by the id that the release gave out", async () => {
      const { id, parent } = recorded.rankings.sardine;
      const selection = "edges { parent { key } child { label } model { version } }";
      expect((await api.commit("approveSuggestions", { ids: [id] }, selection)).edges).toEqual([
        { parent: { key: parent }, child: { label: "sardine" }, model: { version: 1 } },
      ]);
    });
  });

  describe("its archive", () => {
    const api = useServer();
    beforeAll(async () => {
      await api.commit("createGraph", { key: graph });
      expect(succeeded(await api.import(graph, archive)).trainingJob).not.toBeNull();
    });

    itWorksAsBefore(api, recorded);

    it("extracts by an extractor that the release trained", async () => {
      const { manifest, parts } = JSON.parse(String(gunzipSync(read("extractor.json.gz"))));
      const bytes = Object.entries(parts).map(([name, part]) => [name, Buffer.from(String(part), "base64")]);
      const { db } = api.services;
      const key = "biographies";
      await api.commit("createGraph", { key });
      const { id: graphId } = await db.graph.findUniqueOrThrow({ where: { key } });
      const about = { graphId, kind: "CONCEPT_EXTRACTOR", graphRevision: 0, language: "en" };
      await saveModel(db, about, { manifest, parts: Object.fromEntries(bytes) });

      const input = { graph: key, name: "Mira Voss", description: "Mira Voss was a Danish engineer and teacher." };
      const answer = await api.ask("extractConcepts", input, "model { version } suggestions { span { text } }");
      // It has learnt to leave out the teacher, whom an untrained graph would offer.
      expect([answer.model.version, answer.suggestions.map(({ span }) => span.text).toSorted()]).toEqual([
        1,
        ["Danish engineer", "engineer"],
      ]);
    });
  });
});

it("migrates a one-way related link of fbc67e8, and gives namesakes slugs of their own", async () => {
  const url = await restoreDump(recording("fbc67e8", "database.sql.gz"), recording("fbc67e8", "archive.jsonl.gz"));
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`
      UPDATE concepts SET label = 'Fresh Food' WHERE key IN ('apple', 'pear');
      UPDATE concepts SET texts = texts || '[{"kind": "RELATED", "value": "cheese"}]' WHERE key = 'apple'`);
  await migrate(url);
  const { rows } = await client.query(
    "SELECT slug, texts FROM concepts WHERE key IN ('apple', 'cheese', 'pear') ORDER BY key",
  );
  const [apple, cheese, pear] = rows;
  expect(cheese.texts).toContainEqual({ kind: "RELATED", value: "apple" });
  expect([apple.slug, pear.slug].sort()).toEqual(["fresh-food", expect.stringMatching(/^fresh-food-/)]);
});

it("asks for the marking of the documents that fbc67e8 holds", async () => {
  const url = await restoreDump(recording("fbc67e8", "database.sql.gz"), recording("fbc67e8", "archive.jsonl.gz"));
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query("INSERT INTO documents (graph_id, key, text) SELECT min(id), 'ripe', 'Ripe apples.' FROM graphs");
  await migrate(url);
  expect((await client.query("SELECT since FROM pending_markings")).rows).toEqual([{ since: null }]);
});

/** Returns the URL of a new database that holds the dump, and the model's weights from the archive. */
async function restoreDump(dump, archive) {
  const url = await createDatabase();
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(String(gunzipSync(dump)));
    for (const line of String(gunzipSync(archive)).trim().split("\n")) {
      const { table, rows } = JSON.parse(line);
      if (table !== "model_chunks") continue;
      await client.query(
        "INSERT INTO public.model_chunks SELECT * FROM jsonb_populate_recordset(NULL::public.model_chunks, $1)",
        [JSON.stringify(rows)],
      );
    }
  } finally {
    await client.end();
  }
  return url;
}

/** The first test waits for the training that the upgrade queued. Those that only read come next. */
function itWorksAsBefore(api, { graph, selection, content, rankings, answers = [] }) {
  const queued = async (filter) => {
    const fields = "id ... on ParentSuggestion { label parent { key } model { version } }";
    return (await api.graph(graph, `reviewQueue(filter: { ${filter} }) { nodes { ${fields} } }`)).reviewQueue.nodes;
  };

  it("trains the ranker again, once and with its options, and keeps the old record", async () => {
    const { jobs } = await api.graph(graph, "jobs { nodes { id } }");
    for (const { id } of jobs.nodes) succeeded(await api.ended(id));
    const { strongEncoder: _, ...options } = content.models.nodes.find(isRanker).settings;
    const { models } = await api.graph(
      graph,
      "models(kind: PARENT_RANKER) { nodes { version active outdated settings } }",
    );
    expect(models.nodes).toMatchObject([
      { version: 2, active: true, outdated: false, settings: options },
      { version: 1, active: false, outdated: true },
    ]);
  });

  it("has the same concepts, entities, history, models and queue", async () => {
    const found = await api.graph(graph, selection);
    const [, ...olderModels] = found.models.nodes;
    const expectedModels = content.models.nodes.map((model) => ({ ...model, active: !isRanker(model) }));
    expect({ ...found, models: olderModels }).toEqual({ ...content, models: expectedModels });
  });

  it("still offers the parents that the release put first", async () => {
    for (const [label, { parent }] of Object.entries(rankings)) {
      const fields = "model { version } suggestions { parent { key } }";
      expect(await api.ask("suggestParents", { graph, label, limit: 3 }, fields), label).toEqual({
        model: { version: 2 },
        suggestions: expect.arrayContaining([{ parent: { key: parent } }]),
      });
    }
  });

  it.each(answers)("answers $query as before, by the stored model", async ({ query, input, selection, answer }) => {
    const suggestions = answer.suggestions.map((one) => ({ ...one, confidence: expect.closeTo(one.confidence, 1) }));
    expect(await api.ask(query, { graph, ...input }, selection)).toEqual({ ...answer, suggestions });
  });

  it("places a list of terms with the new ranker", async () => {
    const { job } = await api.commit("placeTerms", { graph, terms: [{ label: "apricot" }] }, "job { id }");
    succeeded(await api.ended(job.id));
    expect(await queued(`jobId: "${job.id}", kind: PARENT`)).toContainEqual(
      expect.objectContaining({ label: "apricot", parent: { key: rankings.apricot.parent }, model: { version: 2 } }),
    );
  });

  it("approves a pending suggestion, which supersedes the term's others", async () => {
    const turnips = async (status) => (await queued(`status: ${status}`)).filter(({ label }) => label === "turnip");
    const { id } = (await turnips("PENDING")).find(({ parent }) => parent.key === "vegetable");
    const { edges } = await api.commit("approveSuggestions", { ids: [id] }, "edges { parent { key } child { label } }");
    expect(edges).toEqual([{ parent: { key: "vegetable" }, child: { label: "turnip" } }]);
    expect(await turnips("SUPERSEDED")).toHaveLength(2);
  });

  it("undoes a deletion and an approval", async () => {
    const { changes } = await api.graph(graph, "changes(first: 100) { nodes { id kind } }");
    const undoOldest = (kind) =>
      api.commit("undoChange", { changeId: changes.nodes.findLast((change) => change.kind === kind).id });
    expect(await api.edges(graph)).not.toContain("fruit>plum");
    await undoOldest("EDIT");
    expect(await api.edges(graph)).toContain("fruit>plum");

    const cheeses = async () =>
      (await api.concept(graph, "cheese", "children { nodes { label } }")).children.nodes.map(({ label }) => label);
    expect(await cheeses()).toContain("camembert");
    await undoOldest("APPROVE");
    expect(await cheeses()).not.toContain("camembert");
    expect((await queued("status: PENDING")).filter(({ label }) => label === "camembert")).toHaveLength(3);
  });
}
