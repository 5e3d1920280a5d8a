import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, it } from "vitest";
import { useCommands } from "../cli/use-commands.js";
import { succeeded } from "../support/client.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const api = useServer();
const commands = useCommands(api);

const MUG = { name: "Stoneware coffee mug, 350 ml", description: "A mug for your morning coffee." };
const RAKE = { name: "Steel leaf rake" };

async function classify(graph, input) {
  const fields = "model { version } suggestions { id confidence entity { key } concept { key } }";
  const { model, suggestions } = await api.ask("classify", { graph, ...input }, fields);
  return { model, suggestions, best: suggestions[0], keys: suggestions.map(({ concept }) => concept.key) };
}

async function filings(graph) {
  const { entities } = await api.graph(graph, "entities { nodes { name concepts { nodes { label } } } }");
  return Object.fromEntries(entities.nodes.map(({ name, concepts }) => [name, concepts.nodes.map((c) => c.label)]));
}

async function queueUnfiled(graph, input = {}) {
  const job = succeeded(
    await api.ended((await api.commit("classifyEntities", { graph, ...input }, "job { id }")).job.id),
  );
  const fields = `id confidence ... on FilingSuggestion { name concept { key } }
    ... on ParentSuggestion { label entities { name } }`;
  const { reviewQueue } = await api.graph(graph, `reviewQueue(filter: { bestOnly: true }) { nodes { ${fields} } }`);
  return { job, best: reviewQueue.nodes };
}

describe("with no examples", () => {
  let graph;
  beforeAll(async () => (graph = await api.createGraph(HOUSEWARES)));

  it("ranks concepts with probabilities, which are low for an item that fits none", async () => {
    const { model, suggestions, best } = await classify(graph, { ...MUG, limit: 100 });
    expect(model).toBeNull();
    expect(best.concept.key).toBe("Coffee Mugs");
    expect(suggestions.reduce((total, { confidence }) => total + confidence, 0)).toBeLessThan(1);
    const foreign = await classify(graph, { name: "Electric guitar strings" });
    expect(foreign.best.confidence).toBeLessThan(0.15);
    expect(best.confidence).toBeGreaterThan(0.8);
  });

  it("weighs the category that a feed gives", async () => {
    const name = "Nordvik 40 cm, black";
    const [lamp, pan] = [
      await classify(graph, { name, category: "Lamps & Lights/Desk and table lamps" }),
      await classify(graph, { name, category: "Kitchen > Pots and pans > Skillets & fry pans" }),
    ];
    expect([lamp.keys[0], pan.keys[0]]).toEqual(["Table Lamps", "Frying Pans"]);
    for (const category of ["Sale", "4711", "Home > Drinkware"]) {
      const { best } = await classify(graph, { ...MUG, category });
      expect([category, best.concept.key, best.confidence > 0.7]).toEqual([category, "Coffee Mugs", true]);
    }
  });

  it("ranks a concept first for its own path, wherever that is given", async () => {
    for (const path of ["Home > Bedding", "Home > Bedding > Duvets", "Cleaning › Vacuum Cleaners"]) {
      const inputs = [{ name: path }, { name: "AX-200", category: path }, { name: "AX-200", description: path }];
      for (const input of inputs)
        expect([input, (await classify(graph, input)).keys[0]]).toEqual([input, path.split(/ [>›] /).at(-1)]);
    }
  });

  it("reads a sheet's categories, as paths, as levels or from the column that is named", async () => {
    async function keysOf(sheet, ...flags) {
      const { stdout } = await commands.run("classify", graph, commands.file("feed.csv", sheet), ...flags);
      return parse(stdout, { bom: true, columns: true }).map(({ suggestedKey }) => suggestedKey);
    }
    expect(await keysOf("title,product_type\nNordvik 40,Lights &gt; Standing floor lamps")).toEqual(["Floor Lamps"]);
    expect(await keysOf("name,Department,Subcategory\nNordvik 40,Outdoor,Garden hose")).toEqual(["Garden Hoses"]);
    expect(await keysOf("name,Shelf\nNordvik 40,Woks", "--category-column", "shelf")).toEqual(["Woks"]);
  });

  it("keeps to a subtree without growing surer", async () => {
    const subtreeId = await api.conceptId(graph, "Lighting");
    const { keys, best } = await classify(graph, { ...MUG, subtreeId, limit: 100 });
    expect(keys).toHaveLength(9);
    expect(keys).toContain("Table Lamps");
    expect(best.confidence).toBeLessThan(0.05);
  });

  it("says what is wrong with a query, and answers an empty graph with nothing", async () => {
    await expect(classify(graph, { description: "A mug" })).rejects.toThrow("Give either a name");
    await expect(classify(graph, { ...MUG, limit: 101 })).rejects.toThrow("limit");
    expect((await classify(await api.createGraph(), MUG)).suggestions).toEqual([]);
    const { userErrors } = await api.mutate("trainModel", { graph, kind: "CLASSIFIER" });
    expect(userErrors[0].message).toContain("needs 10 entities that have a concept, and has 0");
  });

  it("stores an item when its filing is approved, and never repeats a rejected one", async () => {
    const { best, suggestions } = await classify(graph, MUG);
    expect((await api.mutate("approveSuggestions", { ids: [best.id] })).userErrors[0].message).toContain(
      "give it again",
    );
    await api.commit("rejectSuggestions", { ids: [suggestions[1].id] });
    const approval = { ids: [best.id], description: MUG.description };
    const { change } = await api.commit("approveSuggestions", approval, "change { id }");
    expect((await api.commit("approveSuggestions", approval, "change { id }")).change).toBeNull();
    expect(await filings(graph)).toEqual({ [MUG.name]: ["Coffee Mugs"] });
    expect((await classify(graph, MUG)).keys).not.toContain(suggestions[1].concept.key);
    await api.commit("undoChange", { changeId: change.id });

    const conceptId = await api.conceptId(graph, "Spades");
    await api.commit("approveSuggestions", { ids: [(await classify(graph, RAKE)).best.id], conceptId });
    expect(await filings(graph)).toEqual({ [RAKE.name]: ["Spades"] });
  });

  it("writes a sheet back whole, with a concept and a confidence for each row", async () => {
    const sheet = "SKU;Product name;Price\r\n007;Crème brûlée pie dish;4,50\r\n007;;5\r\n=1+1;Steel leaf rake;9\r\n";
    const file = commands.file("products.csv", Buffer.from(sheet, "latin1"));
    const { revision } = await api.graph(graph);
    const { stdout } = await commands.run("classify", graph, file, "--encoding", "windows-1252");
    const probability = expect.stringMatching(/^0\.\d{3}$/);
    expect(parse(stdout, { bom: true })).toEqual([
      ["SKU", "Product name", "Price", "suggestedConcept", "suggestedKey", "confidence"],
      ["007", "Crème brûlée pie dish", "4,50", "Home > Bakeware > Pie Dishes", "Pie Dishes", probability],
      ["007", "", "5", "", "", ""],
      ["'=1+1", "Steel leaf rake", "9", "Home > Garden Tools > Rakes", "Rakes", probability],
    ]);
    expect(await api.graph(graph)).toMatchObject({ revision });

    const send = (body, options) =>
      api.http.post(`/graphs/${graph}/classifications`).query(options).type("application/octet-stream").send(body);
    const lines = await send('{"title":"Wok"}\n{"id":2,"title":"Duvet"}', { limit: 2 }).expect(200);
    expect(parse(lines.text, { bom: true, columns: true })).toMatchObject([
      { title: "Wok", id: "", suggestedKey: "Woks", confidence2: probability },
      { title: "Duvet", id: "2", suggestedKey: "Duvets" },
    ]);
    const amounts = await send('name,change\nWok,-5.5\nWok,"-1.250,5"\nWok,-5+A1', {}).expect(200);
    expect(parse(amounts.text, { from: 2 }).map((row) => row[1])).toEqual(["-5.5", "-1.250,5", "'-5+A1"]);
    expect((await send("a,b\n1,2", {}).expect(400)).text).toContain("no header row");
    expect((await send("name\nWok", { prune: true }).expect(400)).text).toContain("prune");
  });
});

describe("the job that files entities", () => {
  it("queues the unfiled ones, and approval passes over one that was filed meanwhile", async () => {
    const graph = await api.createGraph(HOUSEWARES);
    await api.importLines(graph, "entities", [MUG, { ...RAKE, key: "rake" }, { name: "Wok", concepts: ["Cookware"] }]);
    const { best } = await queueUnfiled(graph);
    expect(best.map(({ concept }) => concept.key).sort()).toEqual(["Coffee Mugs", "Rakes"]);
    const filter = { minConfidence: 0 };
    const preview = await api.graph(graph, "approvalPreview(filter: { minConfidence: 0 }) { expectedPrecision }");
    expect(preview.approvalPreview.expectedPrecision).toBeCloseTo((best[0].confidence + best[1].confidence) / 2);

    await api.importLines(graph, "entities", [{ key: "rake", concepts: ["Spades"] }]);
    const { approvedCount, userErrors } = await api.mutate("approveAbove", { graph, filter }, "approvedCount");
    expect(approvedCount).toBe(1);
    expect(userErrors).toEqual([]);
    const { id } = best.find(({ concept }) => concept.key === "Rakes");
    expect((await api.mutate("approveSuggestions", { ids: [id] })).userErrors).toMatchObject([
      { code: "STALE", message: '"Steel leaf rake" has been filed since.' },
    ]);
    expect(await filings(graph)).toEqual({ [MUG.name]: ["Coffee Mugs"], [RAKE.name]: ["Spades"], Wok: ["Cookware"] });
  });

  it("goes by the category that each entity's feed last gave it", async () => {
    const graph = await api.createGraph(HOUSEWARES);
    const feed = (category) =>
      api.import(graph, `sku,name,category\nN-40,Nordvik 40,${category}`, { kind: "entities", conceptColumn: "" });
    succeeded(await feed("Outdoor > Hoses"));
    succeeded(await feed("Lights > Standing floor lamps"));
    const { entity } = await api.graph(graph, 'entity(key: "N-40") { category }');
    expect(entity.category).toBe("Lights > Standing floor lamps");
    expect((await queueUnfiled(graph)).best).toMatchObject([{ concept: { key: "Floor Lamps" } }]);
  });

  it("offers a new concept for items that fit none, which files them, in a restored archive too", async () => {
    const graph = await api.createGraph(HOUSEWARES);
    const doormats = ["Coir doormat", "Rubber doormat", "Washable striped doormat", "Large outdoor doormat"];
    const rows = [...doormats, RAKE.name].map((name) => ({ name }));
    await api.importLines(graph, "entities", rows);
    await queueUnfiled(graph);
    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));

    const fields = "id ... on ParentSuggestion { label entities { name } }";
    const queue = await api.graph(
      copy,
      `reviewQueue(filter: { kind: PARENT, bestOnly: true }) { nodes { ${fields} } }`,
    );
    const [offer] = queue.reviewQueue.nodes;
    expect(queue.reviewQueue.nodes).toMatchObject([{ label: "doormat" }]);
    expect(offer.entities.map(({ name }) => name).sort()).toEqual(doormats.toSorted());
    await api.commit("approveSuggestions", { ids: [offer.id], label: "Doormats" });
    expect(await filings(copy)).toEqual({
      ...Object.fromEntries(doormats.map((name) => [name, ["Doormats"]])),
      [RAKE.name]: [],
    });
    const pending = await api.graph(
      copy,
      "reviewQueue(filter: { bestOnly: true }) { nodes { ... on FilingSuggestion { name } } }",
    );
    expect(pending.reviewQueue.nodes).toEqual([{ name: RAKE.name }]);
  });
});

describe("a trained classifier", () => {
  // Only the examples can tell what these made-up product lines are.
  const LINES = { Zorvik: "Woks", Plimbat: "Quilts", Kraddle: "Mops", Yennow: "Chandeliers" };
  const MODELS = "Classic Mini Maxi Plus Pro Eco Duo Nordic Urban Select".split(" ");
  let graph;
  beforeAll(async () => {
    graph = await api.createGraph(HOUSEWARES);
    const rows = Object.entries(LINES).flatMap(([line, key]) => MODELS.map((model) => `${line} ${model},${key}`));
    const ids = [(await classify(graph, { name: "Glass tumbler candle" })).best.id];
    await api.commit("rejectSuggestions", { ids });
    const { id } = await api.import(graph, ["name,concepts", ...rows].join("\n"), { kind: "entities", train: "true" });
    succeeded(await api.ended((await api.job(id, "... on ImportJob { classifierJob { id } }")).classifierJob.id));
  });

  it("learns from the filed entities, and reports figures on those that it held out", async () => {
    const { model, best } = await classify(graph, { name: "Plimbat Deluxe" });
    expect(model).toEqual({ version: 1 });
    expect(best.concept.key).toBe("Quilts");
    expect(best.confidence).toBeGreaterThan(0.6);
    expect((await classify(graph, { name: "Electric guitar strings" })).best.confidence).toBeLessThan(0.3);
    const figures = await api.graph(graph, "model(kind: CLASSIFIER) { validation { examples hit1 } }");
    expect(figures.model.validation).toEqual({ examples: 40, hit1: 1 });
  });

  it("weighs a feed's category too, and knows a concept's path", async () => {
    expect((await classify(graph, { name: "AX-200", category: "Outdoor > Garden hoses" })).keys[0]).toBe(
      "Garden Hoses",
    );
    expect((await classify(graph, { name: "Home > Cookware" })).keys[0]).toBe("Cookware");
  });

  it("carries a rejection over to like items", async () => {
    const confidenceOf = async (name) =>
      (await classify(graph, { name })).suggestions.find(({ concept }) => concept.key === "Tumblers")?.confidence ?? 0;
    expect(await confidenceOf("Glass tumbler candles")).toBeLessThan((await confidenceOf("Steel travel tumbler")) / 3);
  });

  it("answers the same from an archive", async () => {
    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
    const [original, restored] = [
      await classify(graph, { name: "Zorvik XL" }),
      await classify(copy, { name: "Zorvik XL" }),
    ];
    expect(restored.keys).toEqual(original.keys);
    expect(restored.best.confidence).toBeCloseTo(original.best.confidence);
  });

  it("offers a concept with no examples and one that was just added, and none that was removed", async () => {
    expect((await classify(graph, RAKE)).best.concept.key).toBe("Rakes");
    const parentIds = [await api.conceptId(graph, "Garden Tools")];
    await api.commit("createConcept", { graph, key: "feeders", label: "Bird Feeders", parentIds });
    expect((await classify(graph, { name: "Hanging bird feeder" })).best.concept.key).toBe("feeders");
    await api.commit("deprecateConcept", { conceptId: await api.conceptId(graph, "Mops") });
    expect((await classify(graph, { name: "Kraddle XL", limit: 100 })).keys).not.toContain("Mops");
  });

  it("files the sure entities from the command line", async () => {
    await api.importLines(graph, "entities", [{ name: "Yennow Grand" }, { name: "Violin bow" }]);
    const { approval } = await commands.json("file", graph, "--above", "0.6");
    expect(approval.approvedCount).toBe(1);
    expect(await filings(graph)).toMatchObject({ "Yennow Grand": ["Chandeliers"], "Violin bow": [] });
  });
});
