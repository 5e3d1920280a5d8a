import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anchorOf, locate } from "../../src/graph/mentions/anchors.js";
import { Linker } from "../../src/ml/linking/linker.js";
import { patternOfNames } from "../../src/ml/linking/name-pattern.js";
import { useServer } from "../support/server.js";

const api = useServer();
const TAXONOMY = `id,label,parent
animals,Animals,
mice,Mice,animals
planets,Planets,
planet,Mercury,planets
venus,Venus,planets
metals,Metals,
metal,Mercury,metals`;
const MENTIONS = "mentions { nodes { span { text } isCorrected concept { key } entity { name } } }";

/** For each document, its mentions as "words=target". A corrected one ends in "!". */
async function mentions(graph) {
  await api.marked(graph);
  const { documents } = await api.graph(graph, `documents { nodes { ${MENTIONS} } }`);
  const shown = ({ span, concept, entity, isCorrected }) =>
    `${span.text}=${concept?.key ?? entity.name}${isCorrected ? "!" : ""}`;
  return documents.nodes.map((document) => document.mentions.nodes.map(shown).join(", "));
}

async function corpus(texts, taxonomy = TAXONOMY, language = "en") {
  const graph = await api.createGraph(taxonomy, language);
  const ids = [];
  for (const text of texts)
    ids.push((await api.commit("createDocument", { graph, text }, "document { id }")).document.id);
  await api.marked(graph);
  return { graph, ids, documentId: ids[0] };
}

const edit = async (name, input) => (await api.commit(name, input, "change { id }")).change?.id;
const undo = (changeId) => edit("undoChange", { changeId });
const entity = async (graph, name, more = {}) =>
  (await api.commit("createEntity", { graph, name, ...more }, "entity { id }")).entity.id;

describe("marking", () => {
  test("lists mentions by document, concept and entity, in pages", async () => {
    const { graph } = await corpus(["A mouse met Niels Bohr in October.", "Bohr's mice saw Mercury and Venus. Mice!"]);
    const entityId = await entity(graph, "Niels Bohr");
    expect(await mentions(graph)).toEqual([
      "mouse=mice, Niels Bohr=Niels Bohr",
      "mice=mice, Mercury=planet, Venus=venus, Mice=mice",
    ]);
    const page = async (after) => {
      const fields = "totalCount pageInfo { endCursor } nodes { name span { text } }";
      return (await api.concept(graph, "mice", `mentions(first: 2, after: ${JSON.stringify(after)}) { ${fields} }`))
        .mentions;
    };
    const first = await page(null);
    expect(first).toMatchObject({ totalCount: 3, nodes: [{ name: "Mice", span: { text: "mouse" } }, {}] });
    expect((await page(first.pageInfo.endCursor)).nodes).toEqual([{ name: "Mice", span: { text: "Mice" } }]);
    expect(await api.node(entityId, "... on Entity { mentions { nodes { before after } } }")).toEqual({
      mentions: { nodes: [{ before: "A mouse met ", after: " in October." }] },
    });
  });

  test("follows edits of concepts, and their undoing", async () => {
    const { graph } = await corpus(["Mice and rodents.", "Mercury is nice.", "A café's geese."]);
    const [mice, metal, venus] = await Promise.all(["mice", "metal", "venus"].map((key) => api.conceptId(graph, key)));
    const renaming = await edit("updateConcept", { conceptId: mice, label: "Rodent" });
    expect(await mentions(graph)).toEqual(["rodents=mice", "", ""]);
    await undo(renaming);
    await edit("updateConcept", { conceptId: venus, addSynonyms: ["Goose", "Cafe"] });
    // With its namesake gone, the planet is the only sense.
    await edit("deleteConcept", { conceptId: metal });
    expect(await mentions(graph)).toEqual(["Mice=mice", "Mercury=planet", "café=venus, geese=venus"]);
    await edit("mergeConcept", { conceptId: venus, intoId: mice });
    await edit("deprecateConcept", { conceptId: await api.conceptId(graph, "planet") });
    expect(await mentions(graph)).toEqual(["Mice=mice", "", "café=mice, geese=mice"]);
  });

  test("follows edits of entities and documents", async () => {
    const { graph, documentId } = await corpus(["He left the Big Apple for the New York Times."]);
    const city = await entity(graph, "New York City", { aliases: ["Big Apple"] });
    const paper = await entity(graph, "New York Times");
    expect(await mentions(graph)).toEqual(["Big Apple=New York City, New York Times=New York Times"]);
    await edit("deleteEntity", { entityId: paper });
    await edit("updateEntity", { entityId: city, aliases: ["NYC"] });
    expect(await mentions(graph)).toEqual([""]);
    const change = await edit("updateDocument", { documentId, text: "😀 NYC has mice." });
    expect(await mentions(graph)).toEqual(["NYC=New York City, mice=mice"]);
    await undo(change);
    expect(await mentions(graph)).toEqual([""]);
  });

  test("follows the graph's language, and finds a new name by its stem", async () => {
    const { graph } = await corpus(["In den Häusern und auf den Straßen."], "id,label\nhaus,Haus");
    expect(await mentions(graph)).toEqual([""]);
    await edit("changeGraphLanguage", { graph, language: "de" });
    expect(await mentions(graph)).toEqual(["Häusern=haus"]);
    await edit("updateConcept", { conceptId: await api.conceptId(graph, "haus"), label: "Strasse" });
    expect(await mentions(graph)).toEqual(["Straßen=haus"]);
  });

  test("the search for edited names passes over no text that the linker would mark", async () => {
    const words = [
      "Mouse",
      "mice",
      "Straße",
      "STRASSEN",
      "café",
      "cafe\u0301",
      "ﬁsh",
      "fish",
      "Ёлка",
      "ёлки",
      "boom",
      "bomen",
    ];
    const word = fc.constantFrom(...words, "茶", "&", "and", "C++", "[a]", "\\", "𠮷");
    const phrase = fc.array(fc.tuple(word, fc.constantFrom(" ", "-", "\n")), { minLength: 1, maxLength: 2 });
    const written = phrase.map((parts) => parts.flat().slice(0, -1).join(""));
    const texts = fc.sample(written, { seed: 1, numRuns: 300 });
    const holds = fc.asyncProperty(written, fc.constantFrom("en", "de", "nl", "ru"), async (name, language) => {
      const linker = new Linker([{ id: 1, kind: "concept", names: [name], context: "" }], language);
      const linked = [name, ...texts].filter((text) => linker.link(text).length > 0);
      const pattern = patternOfNames({ names: [name], language });
      expect(
        await api.services.db.$queryRaw`SELECT text FROM unnest(${linked}::text[]) AS text WHERE text !~ ${pattern}`,
      ).toEqual([]);
    });
    await fc.assert(holds, { seed: 1, numRuns: 120 });
  });

  test("asks for none in a graph with no documents", async () => {
    const graph = await api.createGraph(TAXONOMY);
    const input = { conceptId: await api.conceptId(graph, "mice"), label: "Rats" };
    const { concept } = await api.commit("updateConcept", input, "concept { graph { isMarking } }");
    expect(concept.graph.isMarking).toBe(false);
  });

  test("takes over the marking of a worker that has died", async () => {
    const { graph } = await corpus(["Two mice."]);
    const { db } = api.services;
    const { id: graphId, revision } = await db.graph.findUniqueOrThrow({ where: { key: graph } });
    await db.$executeRaw`DELETE FROM marks WHERE document_id IN (SELECT id FROM documents WHERE graph_id = ${graphId})`;
    const past = new Date(0);
    await db.pendingMarking.create({
      data: { graphId, latest: revision, requestedAt: past, attempt: "dead", takenUntil: past },
    });
    expect(await mentions(graph)).toEqual(["mice=mice"]);
  });
});

describe("corrections", () => {
  test("replace what they overlap, outlast markings, and can be reset and undone", async () => {
    const { graph, documentId } = await corpus(["Mercury, field mice and Venus."]);
    const [metal, animals] = await Promise.all(["metal", "animals"].map((key) => api.conceptId(graph, key)));
    const first = { documentId, start: 0, end: 7, conceptId: metal };
    const { change } = await api.commit("setMention", first, "change { id summary effects { nodes { kind title } } }");
    expect(change).toMatchObject({
      summary: expect.stringMatching(/^Linked "Mercury" in/),
      effects: { nodes: [{ kind: "MENTION" }] },
    });
    expect(await edit("setMention", first)).toBeUndefined();
    await edit("setMention", { documentId, start: 9, end: 19, conceptId: animals });
    await edit("setMention", { documentId, start: 24, end: 29 });
    await edit("updateConcept", { conceptId: await api.conceptId(graph, "venus"), addSynonyms: ["Field"] });
    expect(await mentions(graph)).toEqual(["Mercury=metal!, field mice=animals!"]);
    await edit("resetMention", { documentId, start: 24, end: 29 });
    await undo(change.id);
    expect(await mentions(graph)).toEqual(["Mercury=planet, field mice=animals!, Venus=venus"]);
  });

  test("follow merges and edits of the text, and travel in an archive", async () => {
    const { graph, documentId } = await corpus(["He saw it, and she saw it too."]);
    const [he, bohr] = [await entity(graph, "The Dane"), await entity(graph, "Niels Bohr")];
    const [mice, animals] = await Promise.all(["mice", "animals"].map((key) => api.conceptId(graph, key)));
    await edit("setMention", { documentId, start: 0, end: 2, entityId: he });
    await edit("setMention", { documentId, start: 23, end: 25, conceptId: mice });
    await edit("mergeEntities", { entityId: he, intoId: bohr });
    await edit("mergeConcept", { conceptId: mice, intoId: animals });
    await edit("updateDocument", { documentId, text: "Was it Venus? He saw it, and she saw it too." });
    const expected = ["Venus=venus, He=Niels Bohr!, it=animals!"];
    expect(await mentions(graph)).toEqual(expected);
    expect((await api.concept(graph, "animals", "mentions { nodes { after } }")).mentions.nodes).toEqual([
      { after: " too." },
    ]);

    const copy = await api.createGraph();
    await api.import(copy, await api.export(graph, "archive"), { kind: "archive" });
    expect(await mentions(copy)).toEqual(expected);

    const cut = await edit("updateDocument", { documentId, text: "Was it Venus?" });
    expect(await mentions(graph)).toEqual(["Venus=venus"]);
    await undo(cut);
    await edit("deprecateConcept", { conceptId: animals });
    expect(await mentions(graph)).toEqual(["Venus=venus, He=Niels Bohr!"]);
  });

  test("are refused for what is no stretch of words, a foreign target, or a text that has changed", async () => {
    const { graph, documentId } = await corpus([`😀 and ${"x".repeat(500)}`]);
    const other = await api.createGraph(TAXONOMY);
    const { revision } = await api.graph(graph);
    await edit("updateDocument", { documentId, title: "Faces" });
    for (const [input, code, message] of [
      [{ start: 3, end: 3 }, "INVALID", /no stretch/],
      [{ start: -1, end: 3 }, "INVALID", /no stretch/],
      [{ end: 999 }, "INVALID", /runs from 0 to 507/],
      [{ start: 1 }, "INVALID", /cuts a character/],
      [{ start: 2, end: 3 }, "INVALID", /no words/],
      [{ end: 500 }, "INVALID", /limit of 400/],
      [{ conceptId: await api.conceptId(other, "mice") }, "NOT_FOUND", /another graph/],
      [{ conceptId: await api.conceptId(graph, "mice"), entityId: await entity(graph, "X") }, "INVALID", /not both/],
      [{ seenRevision: revision }, "CONFLICT", /changed meanwhile/],
    ]) {
      const { userErrors } = await api.mutate("setMention", { documentId, start: 3, end: 6, ...input });
      expect(userErrors).toMatchObject([{ code, message: expect.stringMatching(message) }]);
    }
  });

  test("an anchor finds its own place, also behind new text", () => {
    const words = (minLength) =>
      fc.array(fc.constantFrom("a", "ab", "b", "茶"), { minLength }).map((all) => all.join(" "));
    const holds = fc.property(words(0), words(1), words(0), (before, own, after) => {
      const text = `${before} ${own} ${after}`;
      const place = { start: before.length + 1, end: before.length + 1 + own.length };
      const anchor = anchorOf(text, place);
      expect(locate(anchor, text)).toEqual(place);
      expect(locate(anchor, `New. ${text}`)).toEqual({ start: place.start + 5, end: place.end + 5 });
    });
    fc.assert(holds, { seed: 1, numRuns: 200 });
  });
});
