import { describe, expect, it } from "vitest";
import { readCase } from "../support/cases.js";
import { useServer } from "../support/server.js";

const api = useServer();
const TREE =
  "id,parent,label\nhome,,Home\nlight,home,Light\nlamp,light,Lamp\nbulb,light,Bulb\nsale,home,Sale\nbulb,sale,Bulb";

async function tree(csv = TREE) {
  const graph = await api.createGraph(csv);
  const { concepts } = await api.graph(graph, "concepts { nodes { id key } }");
  return { graph, id: Object.fromEntries(concepts.nodes.map(({ key, id }) => [key, id])) };
}

const codeOf = async (name, input) => (await api.mutate(name, input)).userErrors[0]?.code;
const keys = (connection) => connection.nodes.map(({ key }) => key);

it("edits labels, synonyms and definitions by language, and says which language it serves", async () => {
  const { graph, id } = await tree();
  const edit = (fields) => api.commit("updateConcept", { conceptId: id.lamp, ...fields }, "change { summary }");
  expect((await edit({ label: "Torch", definition: "Gives light" })).change.summary).toBe('Renamed "Lamp" to "Torch"');
  await edit({ language: "de", label: "Lampe", addSynonyms: ["Leuchte", "Funzel"] });
  await edit({ removeSynonyms: ["Funzel"] });
  const fields = `label labelLanguage definition synonyms version
    de: label(language: "de-AT") served: labelLanguage(language: "de-AT") others: synonyms(language: "de")`;
  expect(await api.concept(graph, "lamp", fields)).toEqual({
    ...{ label: "Torch", labelLanguage: null, definition: "Gives light", synonyms: [], version: 4 },
    ...{ de: "Lampe", served: "de", others: ["Leuchte"] },
  });
  expect((await edit({ label: "Torch" })).change).toBeNull();
  await edit({ language: "de", label: null });
  expect(await codeOf("updateConcept", { conceptId: id.lamp, label: null })).toBe("INVALID");
});

it("moves a concept from one parent or from all, and never into a cycle", async () => {
  const { graph, id } = await tree();
  await api.commit("moveConcept", { conceptId: id.bulb, fromParentId: id.light, parentId: id.lamp });
  expect(await api.edges(graph)).toEqual(["home>light", "home>sale", "lamp>bulb", "light>lamp", "sale>bulb"]);
  expect(await codeOf("moveConcept", { conceptId: id.light, parentId: id.bulb })).toBe("CYCLE");
  expect(await codeOf("moveConcept", { conceptId: id.bulb, parentId: id.home, version: 1 })).toBe("CONFLICT");
  await api.commit("moveConcept", { conceptId: id.bulb });
  expect(keys((await api.graph(graph, "roots { nodes { key } }")).roots)).toEqual(["bulb", "home"]);
});

it("does not record a move to the top for a concept that keeps another parent", async () => {
  const { id } = await tree();
  const input = { conceptId: id.bulb, fromParentId: id.light };
  const { change } = await api.commit("moveConcept", input, "change { summary }");
  expect(change.summary).toMatch(/^Moved .* out of /);
});

it.each([
  ["REATTACH", ["home>bulb", "home>lamp", "home>sale", "sale>bulb"], 4],
  ["DETACH", ["home>sale", "sale>bulb"], 4],
  ["DELETE", ["home>sale", "sale>bulb"], 3],
])("deletes a concept with children only when told to %s them", async (children, edges, conceptCount) => {
  const { graph, id } = await tree();
  expect(await codeOf("deleteConcept", { conceptId: id.light })).toBe("INVALID");
  await api.commit("deleteConcept", { conceptId: id.light, children });
  expect(await api.edges(graph)).toEqual(edges);
  expect(await api.graph(graph)).toMatchObject({ conceptCount });
});

it("merges texts, edges and entities, and leaves a pointer behind", async () => {
  const { graph, id } = await tree();
  await api.commit("createEntity", { graph, name: "Anglepoise", conceptIds: [id.light] });
  const { concept } = await api.commit(
    "mergeConcept",
    { conceptId: id.light, intoId: id.sale },
    "concept { synonyms entities { totalCount } }",
  );
  expect(concept).toEqual({ synonyms: ["Light"], entities: { totalCount: 1 } });
  expect(await api.edges(graph)).toEqual(["home>sale", "sale>bulb", "sale>lamp"]);
  expect(await api.concept(graph, "light", "deprecated replacedBy { key }")).toEqual({
    deprecated: true,
    replacedBy: { key: "sale" },
  });
  await api.commit("mergeConcept", { conceptId: id.home, intoId: id.lamp });
  expect(await api.edges(graph)).toEqual(["sale>bulb", "sale>lamp"]);
});

it.each([
  ["label", ["label Sofas", "label@fr Canapés", "synonym Couches"]],
  ["label@en-GB", ["label@en-GB Sofas", "label@fr Canapés", "synonym Couches"]],
])("gives the survivor of a merge, which has a %s, the label of a language that it lacks", async (header, expected) => {
  const graph = await api.createGraph(`id,${header}\nsofas,Sofas`);
  const { concept: couches } = await api.commit("createConcept", { graph, label: "Couches" }, "concept { id }");
  const intoId = await api.conceptId(graph, "sofas");
  await api.commit("updateConcept", { conceptId: couches.id, language: "fr", label: "Canapés" });
  await api.commit("updateConcept", { conceptId: intoId, language: "fr", addSynonyms: ["Canapés"] });
  const merge = { conceptId: couches.id, intoId };
  const { concept } = await api.commit("mergeConcept", merge, "concept { texts { kind language value } }");
  const words = ({ kind, language, value }) =>
    `${kind === "PREFERRED_LABEL" ? "label" : "synonym"}${language ? `@${language}` : ""} ${value}`;
  expect(concept.texts.map(words).sort()).toEqual(expected);
});

it("hides a deprecated concept, but not what is below it", async () => {
  const { graph, id } = await tree();
  await api.commit("deprecateConcept", { conceptId: id.light, replacementId: id.sale });
  const lists = 'roots { nodes { key childCount } } search(text: "light") { totalCount }';
  expect(await api.graph(graph, lists)).toEqual({
    roots: {
      nodes: [
        { key: "home", childCount: 1 },
        { key: "lamp", childCount: 0 },
      ],
    },
    search: { totalCount: 0 },
  });
  expect((await api.mutate("addEdge", { parentId: id.light, childId: id.sale })).userErrors[0].message).toMatch(
    /replaced by "Sale"/,
  );
  await api.commit("reinstateConcept", { conceptId: id.light });
  expect(await api.graph(graph, lists)).toEqual({
    roots: { nodes: [{ key: "home", childCount: 2 }] },
    search: { totalCount: 1 },
  });
});

it("lists and deletes graphs", async () => {
  const { graph, id } = await tree();
  const listed = async () => keys(await api.query("{ graphs { nodes { key } } }"));
  expect(await listed()).toContain(graph);
  await api.commit("deleteGraph", { graph });
  expect(await listed()).not.toContain(graph);
  expect(await api.node(id.home, "id")).toBeNull();
});

describe("concurrent-edits", () => {
  const { edges, races } = readCase("concurrent-edits", "input.json");
  const csv = ["id,parent,label", "Home,,Home", ...edges.map(([child, parent]) => `${child},${parent},${child}`)].join(
    "\n",
  );

  /** Runs the race fifty times, undoing its writes in between. */
  async function repeat(race) {
    const { graph, id } = await tree(csv);
    for (let round = 0; round < 50; round++) {
      const changes = (await race(graph, id)).flatMap(({ change }) => change ?? []);
      for (const change of changes.sort((a, b) => b.revision - a.revision))
        await api.commit("undoChange", { changeId: change.id });
    }
  }
  const CHANGE = "change { id revision }";
  const codes = (payloads) => payloads.flatMap(({ userErrors }) => userErrors.map(({ code }) => code));

  it("A: one of two opposite edges is a cycle", () =>
    repeat(async (graph, id) => {
      const payloads = await Promise.all(
        races.A.map(({ addParent: [child, parent] }) =>
          api.mutate("addEdge", { childId: id[child], parentId: id[parent] }, CHANGE),
        ),
      );
      expect(codes(payloads)).toEqual(["CYCLE"]);
      const { edgeCount, concepts } = await api.graph(
        graph,
        "edgeCount concepts { nodes { ancestors { totalCount } } }",
      );
      expect([edgeCount, concepts.nodes.map(({ ancestors }) => ancestors.totalCount).sort()]).toEqual([3, [0, 1, 2]]);
      return payloads;
    }));

  it("B: one of two renames is a conflict, which carries the other's result", () =>
    repeat(async (graph, id) => {
      const { version } = await api.concept(graph, "Lamps", "version");
      const payloads = await Promise.all(
        races.B.map(({ rename: [key, label] }) =>
          api.mutate("updateConcept", { conceptId: id[key], label, version }, `${CHANGE} concept { label version }`),
        ),
      );
      expect(codes(payloads)).toEqual(["CONFLICT"]);
      expect(payloads[0].concept).toEqual({ label: payloads[1].concept.label, version: version + 1 });
      return payloads;
    }));

  it("C: two synonyms are both kept", () =>
    repeat(async (graph, id) => {
      const payloads = await Promise.all(
        races.C.map(({ addSynonym: [key, synonym] }) =>
          api.commit("updateConcept", { conceptId: id[key], addSynonyms: [synonym] }, CHANGE),
        ),
      );
      expect((await api.concept(graph, "Bulbs", "synonyms")).synonyms.sort()).toEqual(["Globes", "Light sources"]);
      return payloads;
    }));
});

it("deep-and-two-parents", async () => {
  const { graph, id } = await tree(readCase("deep-and-two-parents", "input.csv"));
  expect(await api.graph(graph, "conceptCount edgeCount roots { totalCount }")).toEqual({
    conceptCount: 21,
    edgeCount: 21,
    roots: { totalCount: 1 },
  });
  const below = async () =>
    (await api.concept(graph, "n1", "descendants { nodes { key parents { nodes { id } } } }")).descendants;
  expect(new Set(keys(await below())).size).toBe(20);
  expect((await below()).nodes.flatMap(({ parents }) => parents.nodes)).toHaveLength(21);
  const { ancestors, paths } = await api.concept(graph, "n20", "ancestors { totalCount } paths { key }");
  expect([ancestors.totalCount, paths.map(({ length }) => length)]).toEqual([20, [20, 3]]);

  await api.commit("createEntity", { graph, name: "Box", conceptIds: [id.n20, id.sale] });
  await api.commit("removeEdge", { parentId: id.sale, childId: id.n20 });
  expect(keys(await below())).toContain("n20");
  expect(await api.concept(graph, "n1", "entities { totalCount } all: entities(subtree: true) { totalCount }")).toEqual(
    { entities: { totalCount: 0 }, all: { totalCount: 1 } },
  );
});
