import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { Parser } from "n3";
import { describe, expect, it } from "vitest";
import { TEXT_KINDS } from "../../src/common/concept-texts.js";
import { cleanDefinition, cleanLabel } from "../../src/common/text.js";
import { SCHEME_KINDS } from "../../src/formats/taxonomy/schemes.js";
import { insertConcepts } from "../../src/graph/concepts.js";
import { insertEdges } from "../../src/graph/edges.js";
import { saveAttribute } from "../../src/graph/properties/attributes.js";
import { saveRelationType } from "../../src/graph/properties/relations.js";
import { saveProperties } from "../../src/graph/properties/save-properties.js";
import { writeGraph } from "../../src/graph/write.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";
import { ATLAS_DOCUMENTS, ATLAS_ENTITIES } from "../support/atlas.js";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const elsewhere = useServer();

async function copyOf(graph, format, to = api) {
  const copy = await to.createGraph();
  succeeded(await to.import(copy, await api.export(graph, format), { filename: "upload" }));
  return copy;
}

it("export-loses-data", async () => {
  const input = readCase("export-loses-data", "input.ttl");
  const graph = await api.createGraph();
  const { report } = await api.import(graph, input, { filename: "input.ttl" });
  expect(report).toMatchObject({
    created: 1,
    warnings: [{ message: expect.stringContaining("http://example.org/t/buyer") }],
  });
  const triples = (turtle) =>
    new Parser().parse(turtle).map(({ subject, predicate, object }) => `${subject.id} ${predicate.id} ${object.id}`);
  const exported = await api.export(graph, "turtle");
  const kept = triples(input).filter((triple) => !triple.includes("buyer"));
  expect(kept).toHaveLength(12);
  expect(triples(String(exported))).toEqual(expect.arrayContaining(kept));
  expect(await api.export(graph, "turtle")).toEqual(exported);
});

it("round-trips random graphs through every format", async () => {
  const pieces = [
    "a",
    "B",
    "é",
    "茶",
    "🎁",
    " ",
    "\n",
    '"',
    "'",
    ",",
    ";",
    "|",
    ">",
    " > ",
    " : ",
    "\\",
    "#",
    "=",
    "-",
    "@",
    "<",
    "0",
    "%41",
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 })
    .map((all) => all.join(""))
    .filter((all) => all.trim());
  // SKOS exports derive the schemes, and tag untagged wording. skos-export.test.ts covers both.
  const extra = fc.record({
    kind: fc.constantFrom(...TEXT_KINDS.filter((kind) => !SCHEME_KINDS.includes(kind))),
    value: text,
    language: fc.constantFrom("de", "pt-BR"),
  });
  const concept = fc.record({
    key: fc.oneof(text, fc.constant("https://example.org/t#")),
    label: text,
    extras: fc.uniqueArray(extra, { maxLength: 3, selector: ({ kind }) => kind }),
    deprecated: fc.boolean(),
  });
  const textsOf = ({ label, extras }) => [
    { kind: "PREFERRED_LABEL", value: cleanLabel(label), language: "en" },
    ...extras.map(({ kind, value, language }) => ({
      kind,
      value: kind.endsWith("_LABEL") ? cleanLabel(value) : cleanDefinition(value),
      language: /MATCH|RELATED|NOTATION/.test(kind) ? undefined : language,
    })),
  ];
  async function contentOf(graph, fields) {
    const { concepts } = await api.graph(graph, `concepts(includeDeprecated: true) { nodes { key label ${fields} } }`);
    const sorted = (items) => items?.map((item) => JSON.stringify(item)).sort();
    return [sorted(concepts.nodes.map((node) => ({ ...node, texts: sorted(node.texts) }))), await api.edges(graph)];
  }

  const property = fc.asyncProperty(
    parentLists,
    fc.array(concept, { minLength: 40, maxLength: 40 }),
    async (lists, concepts) => {
      const graph = await api.createGraph();
      const { db } = api.services;
      const { id: graphId } = await db.graph.findUnique({ where: { key: graph } });
      const write = (work) => writeGraph({ db, actor: null }, graphId, "EDIT", work);
      await write(async (writer) => {
        const keyOf = (index) => `${cleanLabel(concepts[index].key)}${index}`;
        const ids = await insertConcepts(
          writer,
          lists.map((_, index) => ({ key: keyOf(index), texts: textsOf(concepts[index]) })),
        );
        await insertEdges(
          writer,
          lists.flatMap((parents, child) =>
            parents.map((parent) => ({ parentId: ids[parent], childId: ids[child], origin: "EDITED" })),
          ),
        );
        const name = `=${concepts[0].label.replaceAll(/[\s:,@]/g, "")}`;
        await saveAttribute(writer, { name, type: "TEXT", inherited: true });
        await saveRelationType(writer, { name, inverse: "inverse" });
        await saveProperties(
          writer,
          ids.slice(1).map((id, before) => ({
            id,
            texts: textsOf(concepts[before + 1]),
            attributes: [{ name, value: cleanDefinition(concepts[before].label) }],
            relations: [{ name, key: keyOf(before) }],
          })),
        );
        const retired = ids.filter((_, index) => index > 0 && concepts[index].deprecated);
        await writer.tx.concept.updateMany({
          where: { id: { in: retired } },
          data: { deprecated: true, replacedById: ids[0] },
        });
        return {};
      });
      for (const format of ["csv", "turtle", "jsonld", "archive"]) {
        const fields = `deprecated replacedBy { key } texts { kind value language } ownAttributes { name value }
          relations(includeDeprecated: true) { nodes { type concept { key } } }`;
        expect(await contentOf(await copyOf(graph, format), fields), format).toEqual(await contentOf(graph, fields));
      }
      const paths = await copyOf(graph, "paths");
      // A path list has only the concepts that are not deprecated.
      await write(({ tx }) => tx.concept.deleteMany({ where: { graphId, deprecated: true } }));
      expect(await contentOf(paths, "")).toEqual(await contentOf(graph, ""));
    },
  );
  await fc.assert(property, { ...SEEDED, numRuns: 12, endOnFailure: true });
});

it("keeps formulas as text in the taxonomy and in the queue", async () => {
  const graph = await api.createGraph("id,label\n1,=1+1\n2,-minus");
  const cells = async (format) => parse(await api.export(graph, format), { bom: true, columns: true });
  expect((await cells("csv")).map(({ label }) => label)).toEqual(["'=1+1", "'-minus"]);
  const { suggestionJob } = await api.job(
    (await api.import(graph, "@SUM(1)", { kind: "terms", filename: "a.txt" })).id,
    "... on ImportJob { suggestionJob { id } }",
  );
  await api.ended(suggestionJob.id);
  const [first] = await cells("queue");
  expect(first).toMatchObject({
    kind: "PARENT",
    status: "PENDING",
    subject: "'@SUM(1)",
    suggestion: expect.stringMatching(/^'/),
  });
  expect((await api.commit("approveSuggestions", { ids: [first.id] }, "edges { id }")).edges).toHaveLength(1);
});

it("answers an unknown format or graph with the cause", async () => {
  const graph = await api.createGraph();
  expect((await api.http.get(`/graphs/${graph}/export?format=pdf`).expect(400)).body.errors[0].message).toMatch(
    /Choose from: csv/,
  );
  await api.http.get("/graphs/nowhere/export").expect(404);
});

describe("an archive", () => {
  const WHOLE = `language revision conceptCount edgeCount roots { totalCount } entities { nodes { name mentions { totalCount } } } documents { totalCount }
    changes { nodes { revision kind summary actor createdAt } } models { nodes { kind version validation { hit1 } } }
    reviewQueue(filter: { status: null }, order: OLDEST_FIRST) { nodes { confidence review { status reason } ... on ParentSuggestion { parent { key } } } }`;

  it("restores a whole graph on another server, where it answers alike and can still be undone", async () => {
    await elsewhere.createGraph("id,label\nx,takes the first ids");
    const graph = await api.createGraph(GROCERIES, "en-GB");
    await api.importLines(graph, "entities", ATLAS_ENTITIES.slice(0, 4));
    await api.importLines(graph, "documents", ATLAS_DOCUMENTS.slice(0, 20));
    await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
    await api.train(graph, "SET_EXPANDER");
    await api.ended((await api.commit("placeTerms", { graph, terms: [{ label: "kiwi" }] }, "job { id }")).job.id);
    const [first, second] = (await api.graph(graph, "reviewQueue { nodes { id } }")).reviewQueue.nodes;
    await api.as("Ann").commit("rejectSuggestions", { ids: [first.id], reason: "a bird" });
    await api.commit("approveSuggestions", { ids: [second.id] });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "fish"), children: "DELETE" });

    const copy = await copyOf(graph, "archive", elsewhere);
    await Promise.all([api.marked(graph), elsewhere.marked(copy)]);
    expect(await elsewhere.graph(copy, WHOLE)).toEqual(await api.graph(graph, WHOLE));
    const ask = (client, key) =>
      client.ask("suggestParents", { graph: key, label: "kiwi" }, "suggestions { confidence parent { key } }");
    expect(await ask(elsewhere, copy)).toEqual(await ask(api, graph));
    for (const { id } of (await elsewhere.graph(copy, "changes { nodes { id } }")).changes.nodes)
      await elsewhere.commit("undoChange", { changeId: id });
    expect(await elsewhere.graph(copy, "conceptCount entities { totalCount }")).toEqual({
      conceptCount: 0,
      entities: { totalCount: 0 },
    });
  });

  it("of version 1 restores", async () => {
    const graph = await api.createGraph();
    succeeded(await api.import(graph, gzipSync(readFileSync(new URL("archive-v1.jsonl", import.meta.url)))));
    expect(await api.edges(graph)).toEqual(["food>fruit", "fruit>apple"]);
    const [{ id }] = (await api.graph(graph, "changes { nodes { id } }")).changes.nodes;
    await api.commit("undoChange", { changeId: id });
    expect((await api.concept(graph, "apple", "label")).label).toBe("apple");
  });

  it("is refused when it is cut short or too new, or the graph is in use", async () => {
    const [graph, empty] = [await api.createGraph(GROCERIES), await api.createGraph()];
    const archive = await api.export(graph, "archive");
    expect((await api.import(graph, archive)).error).toMatch(/restores into a new graph/);
    expect((await api.import(empty, archive.subarray(0, -40))).error).toMatch(/incomplete: its end is cut off/);
    expect(
      (await api.import(empty, gzipSync(String(gunzipSync(archive)).replace(/"version":\d+/, '"version":9')))).error,
    ).toMatch(/version 9/);
    expect(await api.graph(empty)).toEqual({ conceptCount: 0, edgeCount: 0, revision: 0 });
  });
});
