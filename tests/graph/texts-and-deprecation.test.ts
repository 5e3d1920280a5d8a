import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const TREE = [
  "id,parent,label",
  "home,,Home",
  "light,home,Light",
  "lamp,light,Lamp",
  "desk,lamp,Desk lamp",
  "bulb,light,Bulb",
  "sale,home,Sale",
  "bulb,sale,Bulb",
].join("\n");

async function tree() {
  const graph = await api.createGraph(TREE);
  const { concepts } = await api.graph(graph, "concepts { nodes { id key } }");
  return { graph, id: Object.fromEntries(concepts.nodes.map(({ key, id }) => [key, id])) };
}

const text = (kind, value, language = null) => ({ kind, value, language });
const textsOf = async (graph, key) => (await api.concept(graph, key, "texts { kind value language }")).texts;

describe("a concept's texts", () => {
  it("are set in several languages as one change, and a repeat writes nothing", async () => {
    const { graph, id } = await tree();
    const set = (texts) => api.commit("setConceptTexts", { conceptId: id.lamp, texts }, "change { summary }");
    const given = [text("PREFERRED_LABEL", " Torch "), text("PREFERRED_LABEL", "Lampe", "DE"), text("NOTE", "a\r\nb")];
    expect((await set(given)).change.summary).toBe('Renamed "Lamp" to "Torch"');
    const stored = await textsOf(graph, "lamp");
    expect(stored).toEqual([
      text("PREFERRED_LABEL", "Torch"),
      text("PREFERRED_LABEL", "Lampe", "de"),
      text("NOTE", "a\nb"),
    ]);
    expect([(await set(stored)).change, (await set(given)).change]).toEqual([null, null]);
  });

  it("are refused with no label, two in one language, a blank, a bad tag or an old version", async () => {
    const { id } = await tree();
    const label = text("PREFERRED_LABEL", "Lamp");
    async function refusal(texts, version = undefined) {
      const [{ code, field }] = (await api.mutate("setConceptTexts", { conceptId: id.lamp, texts, version }))
        .userErrors;
      return `${code} ${field.join(".")}`;
    }
    expect(await refusal([])).toBe("INVALID input.texts");
    expect(await refusal([label, text("PREFERRED_LABEL", "Torch")])).toBe("INVALID input.texts");
    expect(await refusal([label, text("NOTE", " ")])).toBe("INVALID input.texts.1");
    expect(await refusal([label, text("NOTE", "a", "not a tag")])).toBe("INVALID input.texts.1");
    expect(await refusal([label], 99)).toBe("CONFLICT input.version");
  });

  it("lose a synonym in the graph's language only, when no language is given", async () => {
    const { graph, id } = await tree();
    await api.commit("updateConcept", { conceptId: id.lamp, addSynonyms: ["Spot"] });
    await api.commit("updateConcept", { conceptId: id.lamp, language: "de", addSynonyms: ["Spot"] });
    await api.commit("updateConcept", { conceptId: id.lamp, removeSynonyms: ["Spot"] });
    expect((await textsOf(graph, "lamp")).slice(1)).toEqual([text("ALTERNATIVE_LABEL", "Spot", "de")]);
  });
});

describe("the children of a deprecated concept", () => {
  async function deprecateLight(children, replacement = undefined) {
    const { graph, id } = await tree();
    const input = { conceptId: id.light, children, replacementId: id[replacement] };
    return { graph, ...(await api.mutate("deprecateConcept", input, "change { id summary }")) };
  }

  it("keep it as their parent by default, though a path can leave it out", async () => {
    const { graph } = await deprecateLight(undefined);
    const fields = "all: paths { key } shown: paths(includeDeprecated: false) { key }";
    const keys = (paths) => paths.map((path) => path.map(({ key }) => key).join(">"));
    const [desk, bulb] = [await api.concept(graph, "desk", fields), await api.concept(graph, "bulb", fields)];
    expect([desk.all, desk.shown, bulb.shown].map(keys)).toEqual([
      ["home>light>lamp>desk"],
      ["lamp>desk"],
      ["home>sale>bulb"],
    ]);
  });

  it.each([
    ["REATTACH", undefined, ["home>bulb", "home>lamp", "home>light", "home>sale", "lamp>desk", "sale>bulb"]],
    ["TO_REPLACEMENT", "sale", ["home>light", "home>sale", "lamp>desk", "sale>bulb", "sale>lamp"]],
    ["TO_REPLACEMENT", "desk", ["desk>bulb", "home>lamp", "home>light", "home>sale", "lamp>desk", "sale>bulb"]],
  ])("move by %s, with the replacement %s, and come back with an undo", async (children, replacement, edges) => {
    const { graph, change } = await deprecateLight(children, replacement);
    expect(change.summary).toBe('Deprecated "Light" and moved 2 children');
    expect(await api.edges(graph)).toEqual(edges);
    await api.commit("undoChange", { changeId: change.id });
    expect(await api.edges(graph)).toEqual(await api.edges((await tree()).graph));
  });

  it("are deprecated with it, unless they have a parent elsewhere", async () => {
    const { graph, change } = await deprecateLight("DEPRECATE");
    expect(change.summary).toBe('Deprecated "Light" and 2 below it');
    const { concepts } = await api.graph(graph, "concepts { nodes { key } }");
    expect(concepts.nodes.map(({ key }) => key)).toEqual(["bulb", "home", "sale"]);
  });

  it("cannot go to no replacement, nor take the replacement down with them", async () => {
    expect((await deprecateLight("TO_REPLACEMENT")).userErrors[0].code).toBe("INVALID");
    expect((await deprecateLight("DEPRECATE", "desk")).userErrors[0].code).toBe("INVALID");
  });
});
