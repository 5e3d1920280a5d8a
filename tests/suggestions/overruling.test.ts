import { describe, expect, it } from "vitest";
import { digest } from "../../src/suggestions/identity.js";
import { groceryQueue, listQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const approve = (ids, more = {}) => api.commit("approveSuggestions", { ids, ...more }, "change { id }");
const errorsOf = async (ids, more) => (await api.mutate("approveSuggestions", { ids, ...more })).userErrors;
const textsOf = async (graph, key, kind) =>
  (await api.concept(graph, key, "texts { kind value }")).texts
    .filter((text) => text.kind === kind)
    .map(({ value }) => value);
const suggestion = (shop, proposal) => ({ ...shop.dismissal(""), proposal });
/** The span is the whole description. */
const extracted = (shop, name, text) =>
  suggestion(shop, {
    kind: "CONCEPT",
    name,
    descriptionHash: digest(text),
    span: { start: 0, end: text.length, text },
  });
const member = (shop, name, className) => suggestion(shop, { kind: "MEMBER", name, seedsHash: "seeds", className });

describe("pendingOnly", () => {
  const pendingOnly = true;

  it("gives a term no second parent after a colleague's approval, and is safe to repeat", async () => {
    const { graph, parent } = await tatties(api);
    const parentId = await api.conceptId(graph, "fruit");
    const { change } = await api.as("Bo").commit("approveSuggestions", { ids: [parent] }, "change { id }");
    const before = await api.graph(graph);
    expect(await errorsOf([parent], { parentId, pendingOnly })).toMatchObject([
      { code: "CONFLICT", message: expect.stringMatching(/^Bo has approved another answer for .Tatties/) },
    ]);
    expect(await api.graph(graph)).toEqual(before);

    await api.commit("undoChange", { changeId: change.id });
    expect((await approve([parent], { parentId, pendingOnly })).change).not.toBeNull();
    expect((await approve([parent], { parentId, pendingOnly })).change).toBeNull();
    expect(await errorsOf([parent], { pendingOnly })).toMatchObject([{ code: "CONFLICT" }]);
    expect(await listQueue(api, graph, { status: "APPROVED" })).toEqual(["Tatties under fruit APPROVED"]);
  });

  it("passes over what was rejected, with its children, and approves the rest", async () => {
    const shop = await groceryQueue(api);
    const answers = [
      shop.parent("stone fruit", "fruit", 0.9, { adoptIds: [shop.rowIds.peach] }),
      shop.parent("kiwi", "fruit"),
    ];
    await shop.queue(...answers);
    const ids = shop.ids(...answers);
    await api.commit("rejectSuggestions", { ids: [ids[0]] });
    const adoptIds = [await api.conceptId(shop.graph, "peach")];
    expect(await errorsOf(ids, { adoptIds, pendingOnly })).toMatchObject([
      { code: "CONFLICT", message: expect.stringContaining("has rejected this answer") },
    ]);
    expect(await listQueue(api, shop.graph, { status: "APPROVED" })).toEqual(["kiwi under fruit APPROVED"]);
  });
});

describe("same as", () => {
  it.each(["parent", "synonym", "dismissal"])("overrules a %s, once, and can be undone", async (answer) => {
    const { graph, [answer]: id } = await tatties(api);
    const before = await api.graph(graph, "conceptCount");
    const sameAsId = await api.conceptId(graph, "banana");
    const { change } = await approve([id], { sameAsId });
    expect(await textsOf(graph, "banana", "ALTERNATIVE_LABEL")).toEqual(["Tatties"]);
    expect(await listQueue(api, graph, { status: "APPROVED" })).toEqual(["Tatties = banana APPROVED"]);
    expect(await listQueue(api, graph, { status: "SUPERSEDED" })).toHaveLength(4);
    expect(await api.graph(graph, "conceptCount")).toEqual(before);
    expect((await approve([id], { sameAsId })).change).toBeNull();
    await api.commit("undoChange", { changeId: change.id });
    expect(await listQueue(api, graph, { status: "PENDING" })).toHaveLength(4);
  });

  it("takes only a concept of the graph that is in use", async () => {
    const { graph, parent } = await tatties(api);
    const sameAsId = await api.conceptId(graph, "banana");
    await api.commit("deprecateConcept", { conceptId: sameAsId });
    expect(await errorsOf([parent], { sameAsId })).toMatchObject([{ message: expect.stringMatching(/deprecated/) }]);
    const foreignId = await api.conceptId((await groceryQueue(api)).graph, "banana");
    expect(await errorsOf([parent], { sameAsId: foreignId })).toMatchObject([{ code: "NOT_FOUND" }]);
  });
});

it("refuses each input that does not apply, and writes nothing", async () => {
  const shop = await groceryQueue(api);
  const id = await api.conceptId(shop.graph, "banana");
  const values = {
    parentId: id,
    sameAsId: id,
    conceptId: id,
    label: "A",
    description: "B",
    adopt: true,
    adoptIds: [id],
  };
  const filing = { kind: "FILING", name: "Gala", descriptionHash: digest(null), conceptId: shop.rowIds.fruit };
  const cases = [
    [shop.parent("Kiwi", "fruit"), "conceptId description"],
    [shop.parent("Kiwi", "fruit"), "parentId adopt", { sameAsId: id }],
    [shop.parent("Kiwi", "fruit"), "adopt adoptIds", { parentId: id }],
    [shop.move("onion", "vegetable", "fruit"), "sameAsId conceptId label description"],
    [shop.synonym("Spud", "potato"), "conceptId description adopt adoptIds"],
    [shop.dismissal("Tyre"), "conceptId label description adopt adoptIds"],
    [extracted(shop, "Gala", "fruit"), "parentId sameAsId conceptId adopt adoptIds"],
    [member(shop, "Gala", "fruit"), "parentId sameAsId description adopt adoptIds"],
    [member(shop, "Gala", "fruit"), "label", { conceptId: id }],
    [suggestion(shop, filing), "parentId sameAsId label adopt adoptIds"],
  ];
  const before = await api.graph(shop.graph);
  for (const [one, names, others] of cases) {
    for (const name of names.split(" ")) {
      expect(await errorsOf(shop.ids(one), { ...others, [name]: values[name] })).toMatchObject([
        { code: "INVALID", message: expect.stringMatching(`^${name} does not apply`) },
      ]);
    }
  }
  expect(await api.graph(shop.graph)).toEqual(before);
});

it("keeps misspellings as hidden labels, which search finds and readers do not see", async () => {
  const shop = await groceryQueue(api, "id,parent,label\nbath,,Bath\nsoap,bath,Soap Dishes");
  const typo = shop.synonym("Soap Dsihes", "soap");
  const mats = shop.parent("Bath Mats", "bath", 0.5, { spellings: ["Bath Mtas", "Bathmats"] });
  await approve(shop.ids(typo, mats, shop.synonym("Soap Holders", "soap", 0.5, { spellings: ["Soap Hodlers"] })));
  expect(await textsOf(shop.graph, "soap", "ALTERNATIVE_LABEL")).toEqual(["Soap Holders"]);
  expect(await textsOf(shop.graph, "soap", "HIDDEN_LABEL")).toEqual(["Soap Dsihes", "Soap Hodlers"]);
  const { search } = await api.graph(shop.graph, 'search(text: "bathmats") { nodes { label synonyms } }');
  expect(search.nodes[0]).toEqual({ label: "Bath Mats", synonyms: [] });
  expect(await shop.queue(typo)).toBe(0);
});

describe("a phrase", () => {
  const MEANINGS = {
    city: "Cities",
    rivers: "River",
    person: "People",
    mice: "Mouse",
    knife: "Knives",
    movie: "Movies",
    smoothies: "Smoothie",
    analysis: "Analyses",
    index: "Indexes",
    "body of water": "Bodies of Water",
    "ice cream": "Ice-Creams",
    email: "E-mails",
    "tea-pot": "Teapots",
    bookshop: "Book Shops",
    metropolis: "Cities",
    lenses: "Lens",
    cactus: "Cactuses",
    glass: "Glass",
    glasses: "Glasses",
  };
  const labels = [...new Set(Object.values(MEANINGS)), "News", "Planes"];
  const taxonomy = [
    "id,label,synonyms",
    ...labels.map((label) => `${label},${label},${label === "Cities" ? "Metropolises" : ""}`),
  ].join("\n");
  const conceptsOf = async (ids, more) =>
    (
      await api.commit("approveSuggestions", { ids, ...more }, "entities { concepts { nodes { label } } }")
    ).entities.flatMap(({ concepts }) => concepts.nodes.map(({ label }) => label));

  it("is linked to the concept that it means, in either number and any spacing", async () => {
    const shop = await groceryQueue(api, taxonomy);
    for (const [text, label] of Object.entries({ ...MEANINGS, new: "new", plan: "plan" }))
      expect(await conceptsOf(shop.ids(extracted(shop, text, text)), { description: text })).toEqual([label]);
  });

  it("names a set's class likewise, and makes one concept of two forms", async () => {
    const shop = await groceryQueue(api, taxonomy);
    const paris = shop.ids(member(shop, "Paris", "city"));
    expect(await conceptsOf(paris)).toEqual(["Cities"]);
    expect((await approve(paris, { label: "CITY" })).change).toBeNull();
    const lakes = shop.ids(member(shop, "Erie", "lakes"), member(shop, "Como", "lake"));
    expect(await conceptsOf(lakes)).toEqual(["lakes", "lakes"]);
  });

  it("is queued under that concept, unless the entity has it already", async () => {
    const graph = await api.createGraph(taxonomy);
    const cities = await api.conceptId(graph, "Cities");
    await api.commit("createEntity", { graph, name: "Lyon", description: "Lyon is a city.", conceptIds: [cities] });
    await api.commit("createEntity", { graph, name: "Turin", description: "Turin is a city." });
    await api.ended((await api.commit("extractFromEntities", { graph }, "job { id }")).job.id);
    const queue = (filter) =>
      `reviewQueue${filter} { nodes { ... on ConceptSuggestion { entity { name } concept { label } } } }`;
    const nodes = [{ entity: { name: "Turin" }, concept: { label: "Cities" } }];
    expect(await api.graph(graph, `all: ${queue("")} below: ${queue(`(filter: { subtreeId: "${cities}" })`)}`)).toEqual(
      { all: { nodes }, below: { nodes } },
    );
  });
});
