import { expect, it, vi } from "vitest";
import { useServer } from "../support/server.js";
import { Graph, KITCHEN } from "./support.js";

const api = useServer();

async function findingsOf(graph, kind) {
  const fields = "id message remedy language concept { key } other { key }";
  return (await graph.read(`quality { findings(kind: ${kind}) { nodes { ${fields} } } }`)).quality.findings.nodes;
}

const stateOf = async (graph) => [await graph.export({}), await graph.export({ format: "entities" })];

/** Mends the one finding of the kind, lets `check` look at the outcome, and undoes it. */
async function expectMending(graph, kind, expected, check) {
  const findings = await findingsOf(graph, kind);
  expect(findings).toMatchObject([expected]);
  const before = await stateOf(graph);
  const change = await graph.change("mendFinding", { findingId: findings[0].id });
  expect(await findingsOf(graph, kind)).toEqual([]);
  await check();
  const again = await api.mutate("mendFinding", { graph: graph.key, findingId: findings[0].id });
  expect(again.userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
  await graph.undo(change);
  expect(await stateOf(graph)).toEqual(before);
  expect(await findingsOf(graph, kind)).toEqual(findings);
}

const about = (key, otherKey) => ({ concept: { key }, other: otherKey ? { key: otherKey } : null });

it("finds only missing definitions in a sound taxonomy, and pages them by label", async () => {
  const graph = await Graph.create(api, KITCHEN);
  const { quality } = await graph.read(
    "quality { counts { kind count } findings(first: 5) { pageInfo { endCursor } } }",
  );
  expect(quality.counts).toEqual([{ kind: "MISSING_DEFINITION", count: 7 }]);
  const after = quality.findings.pageInfo.endCursor;
  const rest = (await graph.read(`quality { findings(after: "${after}") { nodes { id message remedy } } }`)).quality;
  expect(rest.findings.nodes).toMatchObject([
    { message: '"Pots" has no definition.', remedy: null },
    { message: '"Woks" has no definition.', remedy: null },
  ]);
  const { userErrors } = await api.mutate("mendFinding", { graph: graph.key, findingId: rest.findings.nodes[0].id });
  expect(userErrors).toMatchObject([{ code: "INVALID", message: expect.stringContaining("Only an edit") }]);
  await graph.edit("updateConcept", "pots", { definition: "Deep" });
  expect(await findingsOf(graph, "MISSING_DEFINITION")).toHaveLength(6);
});

it("merges a sibling with the same label into the older one", async () => {
  const graph = await Graph.create(api, `${KITCHEN}\nz-pans,cookware,PANS,,\nlids,z-pans,Lids,,\nfar,garden,Pans,,`);
  await expectMending(graph, "DUPLICATE_LABEL", about("z-pans", "pans"), async () =>
    expect(await api.edges(graph.key)).toContain("pans>lids"),
  );
});

it("removes an edge that another parent makes needless", async () => {
  const graph = await Graph.create(api, `${KITCHEN}\nwoks,kitchen,Woks,,\nwoks,garden,Woks,,`);
  await expectMending(graph, "REDUNDANT_EDGE", about("woks", "kitchen"), async () =>
    expect((await api.edges(graph.key)).filter((edge) => edge.endsWith("woks"))).toEqual(["garden>woks", "pans>woks"]),
  );
});

it("removes a related link to an ancestor, at both ends", async () => {
  const graph = await Graph.create(api, KITCHEN);
  for (const key of ["woks", "garden"])
    await graph.edit("relateConcepts", "kitchen", { otherId: await graph.id(key), type: "related" });
  await expectMending(graph, "RELATED_ANCESTOR", about("woks", "kitchen"), async () =>
    expect(await api.concept(graph.key, "kitchen", "relations { nodes { concept { key } } }")).toEqual({
      relations: { nodes: [{ concept: { key: "garden" } }] },
    }),
  );
});

it.each([
  ["its replacement", "pots", "pots"],
  ["its only parent", undefined, "cookware"],
])("moves what is under a deprecated concept to %s", async (_, replacement, heir) => {
  const graph = await Graph.create(api, KITCHEN);
  const replacementId = replacement && (await graph.id(replacement));
  await graph.change("createEntity", { name: "Iron pan", conceptIds: [await graph.id("pans")] });
  await graph.edit("deprecateConcept", "pans", { children: "KEEP" });
  await graph.edit("deprecateConcept", "pans", { children: "KEEP", replacementId });
  const finding = { ...about("pans", heir), message: '"Pans" is deprecated, but has 1 child and 1 entity.' };
  await expectMending(graph, "DEPRECATED_IN_USE", finding, async () => {
    expect(await api.edges(graph.key)).toContain(`${heir}>woks`);
    expect(await api.concept(graph.key, heir, "entities { totalCount }")).toEqual({ entities: { totalCount: 1 } });
  });
});

it("moves the children of a deprecated root up, and leaves its entities to a person", async () => {
  const graph = await Graph.create(api, KITCHEN);
  await graph.edit("deprecateConcept", "kitchen", { children: "KEEP" });
  await expectMending(graph, "DEPRECATED_IN_USE", { ...about("kitchen"), remedy: "Move the children up" }, async () =>
    expect((await api.edges(graph.key)).join()).not.toContain("kitchen"),
  );
  await graph.change("createEntity", { name: "Rake", conceptIds: [await graph.id("garden")] });
  await graph.edit("deprecateConcept", "garden");
  expect((await findingsOf(graph, "DEPRECATED_IN_USE"))[0]).toMatchObject({ ...about("garden"), remedy: null });
});

it("asks for a translation only into a language that the graph uses widely", async () => {
  const graph = await Graph.create(api, KITCHEN);
  for (const key of ["lids", "rakes", "spades"]) await graph.add(key, key);
  await graph.edit("updateConcept", "rakes", { label: "Rechen", language: "de-AT" });
  await graph.edit("updateConcept", "spades", { label: "Spaten", language: "de" });
  await graph.edit("updateConcept", "pans", { label: "Poêles", language: "fr" });
  expect(await findingsOf(graph, "MISSING_TRANSLATION")).toMatchObject([{ ...about("lids"), language: "de" }]);
});

it("queues a search for groups under a parent with more than 50 children", async () => {
  const children = (parent, length) => Array.from({ length }, (_, n) => `${parent}${n},${parent},Item ${n},,`);
  const graph = await Graph.create(api, [KITCHEN, ...children("garden", 51), ...children("pots", 50)].join("\n"));
  const findings = await findingsOf(graph, "WIDE_PARENT");
  expect(findings).toMatchObject([{ ...about("garden"), message: '"Garden" has 51 children.' }]);
  // The search has tests of its own, and would load a model here.
  vi.spyOn(api.services.jobs.boss, "send").mockResolvedValue(null);
  const input = { graph: graph.key, findingId: findings[0].id };
  expect(await api.commit("mendFinding", input, "change { id } job { method status }")).toMatchObject({
    change: null,
    job: { method: "GROUP", status: "QUEUED" },
  });
  const { db } = api.services;
  const garden = await db.concept.findFirst({ where: { key: "garden", graph: { key: graph.key } } });
  expect((await db.job.findFirst({ where: { kind: "SUGGESTION" } })).input).toMatchObject({ subtreeId: garden.id });
});
