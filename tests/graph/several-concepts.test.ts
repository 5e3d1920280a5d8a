import { expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const SHOP = "id,parent,label\nhome,,Home\nlamp,home,Lamp\ndesk,lamp,Desk lamp\nbulb,home,Bulb\nsale,,Sale";

/** `seen` gives some concepts as they were when the graph was made. */
async function createShop() {
  const graph = await api.createGraph(SHOP);
  const { nodes } = (await api.graph(graph, "concepts { nodes { key conceptId: id version } }")).concepts;
  const byKey = Object.fromEntries(nodes.map(({ key, ...concept }) => [key, concept]));
  return { graph, seen: (...keys) => keys.map((key) => byKey[key]), idOf: (key) => byKey[key].conceptId };
}

it("moves several concepts as one change, which one undo takes back", async () => {
  const { graph, seen, idOf } = await createShop();
  const before = await api.edges(graph);
  const input = { concepts: seen("lamp", "bulb", "lamp"), parentId: idOf("sale") };
  const { change } = await api.commit("moveConcepts", input, "change { id summary }");
  expect(change.summary).toMatch(/^Moved .Lamp. and 1 other concept under .Sale.$/);
  expect(await api.edges(graph)).toEqual(["lamp>desk", "sale>bulb", "sale>lamp"]);
  await api.commit("undoChange", { changeId: change.id });
  expect(await api.edges(graph)).toEqual(before);
});

it("deprecates a concept with its child, whose version that raises on the way", async () => {
  const { graph, seen } = await createShop();
  await api.commit("deprecateConcepts", { concepts: seen("home", "lamp"), children: "REATTACH" });
  const { roots } = await api.graph(graph, "roots { nodes { key } }");
  expect(roots.nodes.map(({ key }) => key)).toEqual(["bulb", "desk", "sale"]);
});

it("gives several concepts a value", async () => {
  const { graph, seen } = await createShop();
  await api.commit("declareAttribute", { graph, name: "Watts", type: "NUMBER" });
  const values = [{ name: "Watts", value: "40" }];
  await api.commit("setAttributeValuesOfConcepts", { concepts: seen("lamp", "bulb"), values });
  for (const key of ["lamp", "bulb"])
    expect(await api.concept(graph, key, "ownAttributes { name value }")).toEqual({ ownAttributes: values });
});

it("edits none if one is refused", async () => {
  const { graph, seen, idOf } = await createShop();
  const other = await createShop();
  await api.commit("updateConcept", { conceptId: idOf("home"), label: "House" });
  const before = await api.graph(graph, "revision");
  for (const [mutation, input, code, field] of [
    ["moveConcepts", { concepts: seen("bulb", "lamp"), parentId: idOf("desk") }, "CYCLE", "parentId"],
    ["moveConcepts", { concepts: seen("bulb", "home") }, "CONFLICT", "concepts.1.version"],
    ["moveConcepts", { concepts: [...seen("bulb"), ...other.seen("bulb")] }, "NOT_FOUND", "concepts.1.conceptId"],
    ["moveConcepts", { concepts: [] }, "INVALID", "concepts"],
    ["deprecateConcepts", { concepts: seen("bulb", "sale"), replacementId: idOf("sale") }, "INVALID", "replacementId"],
  ]) {
    const { userErrors } = await api.mutate(mutation, input);
    expect(userErrors).toMatchObject([{ code, field: ["input", ...field.split(".")] }]);
  }
  expect(await api.graph(graph, "revision")).toEqual(before);
});
