import { parse } from "csv-parse/sync";
import { beforeEach, describe, expect, it } from "vitest";
import { refused, useCommands } from "../cli/use-commands.js";
import { succeeded } from "../support/client.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const api = useServer();
const commands = useCommands(api);

const SUPPLIER = `id,parent,label
lights,,Lighting
table,lights,Table Lamps
floor,lights,Floor Lamps
lava,lights,Lava Lamps
glitter,lava,Glitter Lamps
misc,,Range 7
bags,misc,Bags
hoses,misc,Hoses`;
const ANSWER = `id confidence ... on MappingSuggestion { concept { key } relation targetKey target { label } replaces }`;
const SOON = { timeout: 30_000 };

let graph, target;
beforeEach(async () => ([graph, target] = await Promise.all([api.createGraph(SUPPLIER), api.createGraph(HOUSEWARES)])));

async function answers(filter = "bestOnly: true", client = api) {
  return (await client.graph(graph, `reviewQueue(filter: { ${filter} }) { nodes { ${ANSWER} } }`)).reviewQueue.nodes;
}

const best = async (key) => (await answers()).find(({ concept }) => concept.key === key);

/** Returns the keys of the concepts that the job has queued. */
async function map(input = {}) {
  const { job } = await api.commit("suggestMappings", { graph, target, ...input }, "job { id }");
  succeeded(await api.ended(job.id));
  return (await answers(`jobId: "${job.id}", bestOnly: true`)).map(({ concept }) => concept.key).sort();
}

async function approve(key, amendments = {}) {
  return api.commit("approveSuggestions", { ids: [(await best(key)).id], ...amendments }, "change { id }");
}

const mappings = async (key, fields = "relation targetKey") =>
  (await api.concept(graph, key, `mappings { ${fields} }`)).mappings;

async function mapByHand(key, relation, targetKey) {
  const conceptId = await api.conceptId(graph, key);
  return api.commit("addMapping", { conceptId, relation, targetGraph: target, targetKey }, "change { id }");
}

const undo = ({ change }) => api.commit("undoChange", { changeId: change.id }, "change { id }");

describe("deciding on mappings", () => {
  it("records an approval once, with its origin, and takes it back", async () => {
    expect(await map()).toHaveLength(8);
    const { id, confidence, ...answer } = await best("table");
    expect(answer).toMatchObject({ relation: "EXACT", targetKey: "Table Lamps", target: { label: "Table Lamps" } });
    const approval = await api.as("Ada").commit("approveSuggestions", { ids: [id] }, "change { id }");
    expect(await mappings("table", "targetKey madeBy model confidence")).toEqual([
      { targetKey: "Table Lamps", madeBy: "Ada", model: "mapper", confidence },
    ]);
    expect((await api.commit("approveSuggestions", { ids: [id] }, "change { id }")).change).toBeNull();
    expect(parse(await api.export(graph, "queue"), { columns: true, bom: true })).toContainEqual(
      expect.objectContaining({
        status: "APPROVED",
        conceptKey: "table",
        suggestion: `exact match in ${target}: Table Lamps`,
      }),
    );
    await undo(approval);
    expect(await mappings("table")).toEqual([]);
    expect((await best("table")).id).toBe(id);
  });

  it("takes a reviewer's own relation or target, and refuses one that does not exist", async () => {
    await map();
    await expect(approve("table", { targetKey: "Nothing" })).rejects.toThrow(
      'no concept in use with the key "Nothing"',
    );
    await expect(approve("table", { relation: "NONE", targetKey: "Woks" })).rejects.toThrow("targetKey does not apply");
    await approve("table", { relation: "BROAD", targetKey: "Lighting" });
    await approve("misc", { relation: "NONE" });
    expect(await mappings("table", "relation targetKey model")).toEqual([
      { relation: "BROAD", targetKey: "Lighting", model: null },
    ]);
    expect(await mappings("misc")).toEqual([{ relation: "NONE", targetKey: null }]);
  });

  it("gives way to a mapping made by hand, and to a target that has gone", async () => {
    await map();
    const [table, floor] = [await best("table"), await best("floor")];
    await mapByHand("table", "BROAD", "Lighting");
    await api.commit("deleteConcept", { conceptId: await api.conceptId(target, "Floor Lamps") });
    expect(await best("table")).toBeUndefined();
    expect((await answers("")).map(({ id }) => id)).not.toContain(floor.id);
    const { userErrors } = await api.mutate("approveSuggestions", { ids: [table.id, floor.id] });
    expect(userErrors.map(({ code }) => code)).toEqual(["STALE", "STALE"]);
  });

  it("scores the neighbours again without a change, and every step can still be undone", async () => {
    await map();
    const [job] = (await api.graph(graph, "changes(first: 1) { nodes { id } }")).changes.nodes;
    const bags = async () =>
      (await answers("")).find(
        ({ concept, targetKey }) => concept.key === "bags" && targetKey === "Vacuum Cleaner Bags",
      )?.confidence ?? 0;
    const before = await bags();
    const approval = await approve("misc", { relation: "EXACT", targetKey: "Vacuum Cleaner Accessories" });
    const { revision } = await api.graph(graph);
    await expect.poll(bags, SOON).toBeGreaterThan(before);
    const after = await bags();
    expect((await api.graph(graph)).revision).toBe(revision);
    await undo(approval);
    await expect.poll(bags, SOON).toBeLessThan(after);
    await undo({ change: job });
    expect(await answers("")).toEqual([]);
  });
});

describe("running again", () => {
  it("asks only about what is new, broken or renamed", async () => {
    await map();
    expect(await map()).toEqual([]);
    const filter = { kind: "MAPPING", minConfidence: 0 };
    await api.commit("approveAbove", { graph, filter, expectedCount: 8 });
    expect(await map()).toEqual([]);

    await api.commit("createConcept", {
      graph,
      key: "bulbs",
      label: "Light Bulbs",
      parentIds: [await api.conceptId(graph, "lights")],
    });
    await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "table"), label: "Chandeliers" });
    // A deletion needs no job to be started, and brings back nothing but what it broke.
    await api.commit("deleteConcept", { conceptId: await api.conceptId(target, "Floor Lamps") });
    await expect.poll(async () => (await answers()).map(({ concept }) => concept.key), SOON).toEqual(["floor"]);
    expect(await map()).toEqual(expect.arrayContaining(["bulbs", "table"]));
    expect((await answers()).map(({ concept }) => concept.key).sort()).toEqual(["bulbs", "floor", "table"]);
    expect(await best("table")).toMatchObject({ targetKey: "Chandeliers", replaces: true });
    await approve("table");
    await approve("floor", { relation: "BROAD", targetKey: "Lighting" });
    expect(await mappings("table", "targetKey")).toEqual([{ targetKey: "Chandeliers" }]);
    expect(await mappings("floor")).toEqual([{ relation: "BROAD", targetKey: "Lighting" }]);
  });

  it("never repeats a rejected answer, also in a restored archive", async () => {
    await map();
    await api.commit("rejectSuggestions", { ids: [(await best("table")).id] });
    const archive = await api.export(graph, "archive");
    graph = await api.createGraph();
    succeeded(await api.import(graph, archive, { kind: "archive", filename: "supplier.taxograft.gz" }));
    await map();
    expect(await best("table")).not.toMatchObject({ relation: "EXACT", targetKey: "Table Lamps" });
    expect(await best("floor")).toMatchObject({ relation: "EXACT", targetKey: "Floor Lamps" });
  });
});

describe("the target", () => {
  it("may be a release, whatever has become of the draft", async () => {
    await api.commit("createRelease", { graph: target, name: "v1", publish: true });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(target, "Floor Lamps") });
    await map({ release: "published" });
    expect((await best("floor")).target).toEqual({ label: "Floor Lamps" });
    await approve("floor");
    expect(await mappings("floor", "targetKey release")).toEqual([{ targetKey: "Floor Lamps", release: "v1" }]);
  });

  it("must be another graph, with concepts", async () => {
    await expect(map({ target: graph })).rejects.toThrow("not to itself");
    await expect(map({ target: "nowhere" })).rejects.toThrow('no graph with the key "nowhere"');
    await expect(map({ release: "v9" })).rejects.toThrow('no release "v9"');
    await expect(map({ target: await api.createGraph() })).rejects.toThrow("no concepts in use");
  });
});

describe("gaps", () => {
  const propose = (conceptKeys?) => api.commit("proposeGaps", { graph, target, conceptKeys }, "job { id }");

  it("become concepts of the target, to which they are then mapped", async () => {
    await expect(propose()).rejects.toThrow("has only a broader match");
    for (const key of ["lava", "glitter", "floor"]) await mapByHand(key, "BROAD", "Lighting");
    await mapByHand("table", "EXACT", "Table Lamps");
    await expect(propose(["lava", "table"])).rejects.toThrow('"table" is no gap');
    succeeded(await api.ended((await propose()).job.id));
    const { reviewQueue } = await api.graph(target, "reviewQueue { nodes { id ... on ParentSuggestion { label } } }");
    const idOf = Object.fromEntries(reviewQueue.nodes.map(({ id, label }) => [label, id]));
    await api.commit("approveSuggestions", { ids: [idOf["Lava Lamps"], idOf["Glitter Lamps"]] });
    await api.commit("approveSuggestions", {
      ids: [idOf["Floor Lamps"]],
      sameAsId: await api.conceptId(target, "Floor Lamps"),
    });

    await expect.poll(() => mappings("floor"), SOON).toEqual([{ relation: "EXACT", targetKey: "Floor Lamps" }]);
    expect(await mappings("glitter", "relation target { label parents { nodes { label } } }")).toEqual([
      { relation: "EXACT", target: { label: "Glitter Lamps", parents: { nodes: [{ label: "Lava Lamps" }] } } },
    ]);
  });
});

describe("reading a whole crosswalk", () => {
  it("lists each concept once, in the order of the tree, under a digest that mapping leaves alone", async () => {
    const outline = async () =>
      (await api.graph(graph, "outline { digest entries { depth concept { key } } }")).outline;
    const before = await outline();
    await mapByHand("table", "EXACT", "Table Lamps");
    expect(await outline()).toEqual(before);

    const [parentId, childId] = await Promise.all(["misc", "glitter"].map((key) => api.conceptId(graph, key)));
    await api.commit("addEdge", { parentId, childId });
    const { digest, entries } = await outline();
    expect(digest).not.toBe(before.digest);
    expect(entries.map(({ depth, concept }) => depth + concept.key).join(" ")).toBe(
      "0lights 1floor 1lava 1table 0misc 1bags 1glitter 1hoses",
    );
  });

  it("keeps each target's states and answers apart", async () => {
    const other = await api.createGraph(HOUSEWARES);
    await map();
    await mapByHand("lava", "BROAD", "Table Lamps");
    const read = (key) =>
      api.graph(
        graph,
        `crosswalk(target: "${key}") { waiting targetKeys gaps: conceptKeys(state: ONLY_BROADER) }
        reviewQueue(filter: { target: "${key}", bestOnly: true }) { totalCount }
        concept(key: "table") { mappingSuggestions(target: "${key}", limit: 1) { targetKey } }`,
      );
    expect(await read(target)).toEqual({
      crosswalk: { waiting: 7, targetKeys: ["Table Lamps"], gaps: ["lava"] },
      reviewQueue: { totalCount: 7 },
      concept: { mappingSuggestions: [{ targetKey: "Table Lamps" }] },
    });
    const nothing = { reviewQueue: { totalCount: 0 }, concept: { mappingSuggestions: [] } };
    expect(await read(other)).toEqual({ ...nothing, crosswalk: { waiting: 0, targetKeys: [], gaps: [] } });
    expect(await read("no\\u0000graph")).toEqual({ ...nothing, crosswalk: null });
  });
});

describe("the command line", () => {
  it("maps a file, and writes over no graph that it was not told to", async () => {
    const path = commands.file("Lámparas 2027.txt", "Lighting > Table Lamps\nLighting > Floor Lamps");
    const { output } = await commands.run("map", path, target);
    expect(output).toContain("taxograft review lamparas-2027 --job");
    const listed = await commands.run("review", "lamparas-2027", "--kind", "mapping");
    expect(listed.output).toContain(`exact match in ${target}: Home > Lighting > Table Lamps`);
    expect(await commands.run("map", path, target)).toMatchObject(refused("--graph lamparas-2027"));
    expect((await commands.json("map", graph, target, "--above", "0")).approval.approvedCount).toBe(8);
  });
});

// Last, since the first key closes the server.
describe("a key for one graph", () => {
  it("neither sees nor decides the suggestions that tell of another", async () => {
    await map();
    const { id } = await best("table");
    const admin = await api.createKey("admin", "ADMIN");
    const supplier = await admin.createKey("supplier", "EDITOR", graph);
    expect(await answers("", supplier)).toEqual([]);
    const history = "changes(first: 1) { nodes { suggestions { totalCount } effects { nodes { title } } } }";
    const [queued] = (await supplier.graph(graph, history)).changes.nodes;
    expect(queued.suggestions.totalCount).toBe(0);
    expect(JSON.stringify(queued.effects)).not.toContain(target);
    expect(String(await supplier.export(graph, "queue"))).not.toContain("MAPPING");
    expect(
      (await supplier.commit("approveAbove", { graph, filter: { minConfidence: 0 } }, "approvedCount")).approvedCount,
    ).toBe(0);
    await expect(supplier.mutate("approveSuggestions", { ids: [id] })).rejects.toMatchObject({ code: "FORBIDDEN" });
    for (const field of [
      `crosswalk(target: "${target}") { mapped }`,
      `concept(key: "table") { mappingSuggestions(target: "${target}") { id } }`,
    ])
      await expect(supplier.graph(graph, field)).rejects.toMatchObject({ code: "FORBIDDEN" });
    for (const mutation of ["suggestMappings", "proposeGaps"])
      await expect(supplier.mutate(mutation, { graph, target })).rejects.toMatchObject({ code: "FORBIDDEN" });
  });
});
