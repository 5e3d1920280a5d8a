import { expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { file, run, json } = useCommands(api);

const TEAS = "id,parent,label\ntea,,Tea\ngreen,tea,Green tea\nblack,tea,Black tea\nred,tea,Red tea\npots,,Pots";

it("declares attributes, and sets, inherits and removes values", async () => {
  const graph = await api.createGraph(TEAS);
  await run("attributes", "declare", graph, "Form", "--type", "choice", "--choices", "loose leaf", "bags");
  await run("attributes", "declare", graph, "Keep at", "--type", "number", "--own");
  await run("attributes", "declare", graph, "Slogan", "--type", "text");
  expect((await run("attributes", "list", graph)).stdout).toMatch(/choice +│ yes +│ loose leaf.*bags.*number +│ no/s);

  await run("concept", "set", graph, "tea", "Form", "Bags");
  await run("concept", "set", graph, "tea", "Keep at", "-5");
  await run("concept", "set", graph, "green", "Slogan", "Frisch", "--language", "de");
  expect((await run("concept", "show", graph, "green")).stdout).toMatch(
    /Slogan \(de\) +│ Frisch.*bags, from Tea \(tea\)/s,
  );
  expect(await api.concept(graph, "tea", 'attribute(name: "Keep at") { number }')).toEqual({
    attribute: { number: -5 },
  });
  expect(await run("concept", "set", graph, "tea", "Form", "cubes")).toMatchObject(refused('not "cubes"'));
  expect(await run("concept", "set", graph, "chai", "Form", "bags")).toMatchObject(refused('key "chai"'));

  await run("concept", "unset", graph, "green", "Slogan", "--language", "de");
  await run("attributes", "remove", graph, "Form");
  expect((await json("concept", "show", graph, "green")).attributes).toEqual([]);
});

it("maps columns to attributes, and prints a flag that a shell takes as one word", async () => {
  const graph = await api.createGraph();
  const args = ["import", graph, file("teas.csv", "id,label,Min\ngreen,Green tea,2"), "--no-train"];
  args.push("--columns", ",,attribute:Brewer's time:number");
  expect((await run(...args, "--dry-run")).stdout).toContain(`--columns 'id,label,attribute:Brewer'\\''s time:number'`);
  await run(...args);
  expect((await json("concept", "show", graph, "green")).attributes).toMatchObject([
    { name: "Brewer's time", type: "NUMBER", value: "2" },
  ]);
});

it("declares relations, and links concepts at both ends", async () => {
  const graph = await api.createGraph(TEAS);
  await run("relations", "declare", graph, "brewed in", "--inverse", "brews");
  expect(await json("relations", "list", graph)).toContainEqual({ name: "brewed in", inverse: "brews" });
  await run("concept", "link", graph, "tea", "pots", "--type", "brewed in");
  await run("concept", "link", graph, "green", "pots");
  expect((await run("concept", "show", graph, "pots")).stdout).toMatch(/brews +│ Tea \(tea\).*related +│ Green tea/s);
  expect(await run("concept", "link", graph, "tea", "cups")).toMatchObject(refused('key "cups"'));

  await run("concept", "unlink", graph, "pots", "green");
  await run("relations", "remove", graph, "brewed in");
  expect((await json("concept", "show", graph, "pots")).relations.totalCount).toBe(0);
});

it("edits a slug, labels, mappings and notes, and keeps the other texts", async () => {
  const graph = await api.createGraph("id,label,related\ngreen,Green tea,pots\npots,Pots,");
  await api.commit("createRelease", { graph, name: "v1" });
  const edit = (command, ...args) => run("concept", command, graph, "green", ...args);
  await edit("slug", "sencha");
  await edit("add-text", "label", "Sencha");
  await edit("add-text", "exact-match", "urn:example:green");
  await edit("add-text", "scope-note", "Ohne Matcha", "--language", "de");
  expect(await edit("remove-text", "scope-note", "Ohne Matcha", "--language", "fr")).toMatchObject(
    refused('no scope-note (fr) "Ohne Matcha"'),
  );
  expect(await edit("add-text", "definition", " ")).toMatchObject(refused("empty"));
  await edit("remove-text", "scope-note", "Ohne Matcha");
  expect(await api.concept(graph, "green", "slug texts { kind value }")).toEqual({
    slug: "sencha",
    texts: [
      { kind: "PREFERRED_LABEL", value: "Sencha" },
      { kind: "RELATED", value: "pots" },
      { kind: "EXACT_MATCH", value: "urn:example:green" },
    ],
  });
  expect((await edit("show", "--release", "v1")).stdout).toMatch(/slug +│ green-tea/);
});

it("puts siblings in order, and back by label only when told to", async () => {
  const graph = await api.createGraph(TEAS);
  const childKeys = async () =>
    (await api.concept(graph, "tea", "children { nodes { key } }")).children.nodes.map(({ key }) => key);
  await run("order", graph, "red", "green", "--under", "tea");
  expect((await run("order", graph, "--under", "tea")).code).toBe(2);
  expect(await run("order", graph, "pots", "--under", "tea")).toMatchObject(refused("not among the children"));
  expect(await childKeys()).toEqual(["red", "green", "black"]);
  await run("order", graph, "--under", "tea", "--by-label");
  expect(await childKeys()).toEqual(["black", "green", "red"]);
  await run("order", graph, "tea");
  expect((await api.graph(graph, "roots { nodes { key } }")).roots.nodes).toEqual([{ key: "tea" }, { key: "pots" }]);
});

it("moves, describes and deprecates several concepts at once", async () => {
  const graph = await api.createGraph(TEAS);
  await run("concept", "move", graph, "green", "black", "--under", "red");
  expect(await api.edges(graph)).toEqual(["red>black", "red>green", "tea>red"]);

  await run("attributes", "declare", graph, "Form", "--type", "text");
  await run("concept", "set-each", graph, "Form", "Bags", "green", "black");
  expect(await api.concept(graph, "black", "ownAttributes { value }")).toEqual({ ownAttributes: [{ value: "Bags" }] });

  await run("concept", "deprecate", graph, "red", "tea", "--replacement", "pots", "--children", "to-replacement");
  expect(await api.edges(graph)).toEqual(expect.arrayContaining(["pots>black", "pots>green"]));
});

it("files a feed through a mapping set, and exports it with the other graph's ids", async () => {
  const [shop, supplier] = [await api.createGraph("id,label\n7,Tea"), await api.createGraph("id,label\nb,Brews")];
  const set = await file("set.tsv", "subject_id\tpredicate_id\tobject_id\nb\tskos:exactMatch\tshop:7");
  expect(await json("import", supplier, set, "--kind", "mappings", "--target", shop)).toMatchObject({ created: 1 });
  const feed = await file("brews.csv", "sku,title,category\na,Sencha,Brews");
  await run("import", shop, feed, "--kind", "entities", "--through", supplier, "--no-train");
  await run("import", supplier, feed, "--kind", "entities", "--no-train");
  expect((await run("export", shop, "--format", "entities")).stdout).toContain("a,Sencha,,7,Tea");
  expect((await run("export", supplier, "--format", "entities", "--target", shop)).stdout).toContain("b,Brews,7,Tea");
});

it("keeps a feed's columns, and sets an entity's values", async () => {
  const graph = await api.createGraph(TEAS);
  const feed = await file("feed.csv", "key,name,price\na,Sencha,4.5");
  await run("import", graph, feed, "--kind", "entities", "--attributes", "all", "--no-train");
  expect(await json("attributes", "list", graph, "--entities")).toMatchObject([{ name: "price", type: "NUMBER" }]);
  await run("entity", "set", graph, "a", "price", "5");
  expect((await run("entities", graph)).stdout).toContain("price: 5");
  await run("entity", "unset", graph, "a", "price");
  expect((await json("entities", graph)).nodes[0].attributes).toEqual([]);
});

it("maps a concept by hand, counts the crosswalk, and sets a base IRI", async () => {
  const [graph, shop] = [await api.createGraph(TEAS), await api.createGraph("id,label\ndrinks,Drinks")];
  await run("concept", "map", graph, "tea", shop, "drinks", "--relation", "broad");
  expect((await run("concept", "show", graph, "tea")).stdout).toMatch(/broad match in graph-\d+ +│ Drinks \(drinks\)/);
  expect(await json("crosswalks", graph)).toMatchObject([{ targetGraph: shop, mapped: 1, unmapped: 4 }]);
  await run("concept", "unmap", graph, "tea", shop);
  await run("base-iri", shop, "https://shop.example/c/");
  expect(await api.graph(graph, "crosswalks { mapped }")).toEqual({ crosswalks: [] });
  expect(await api.graph(shop, "baseIri")).toEqual({ baseIri: "https://shop.example/c/" });
});
