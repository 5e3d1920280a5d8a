import fc from "fast-check";
import { expect, it } from "vitest";
import { SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { QUICK_TRAINING } from "../support/groceries.js";
import { HOUSEWARES } from "../support/housewares.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();
const MISFILED = HOUSEWARES.replace("Table Lamps,Lighting", "Table Lamps,Cookware").replace(
  "Duvet Covers,Bedding",
  "Duvet Covers,Garden Tools",
);

async function audit(graph, options = {}) {
  succeeded(await api.ended((await api.commit("auditEdges", { graph, ...options }, "job { id }")).job.id));
  const fields = "id ... on ParentSuggestion { label parent { key } replacesParent { key } }";
  return (await api.graph(graph, `reviewQueue { nodes { ${fields} } }`)).reviewQueue.nodes;
}

it("finds the misplaced concepts and few others, and approving moves them", async () => {
  const graph = await api.createGraph(MISFILED);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  const moves = await audit(graph);
  const surest = moves.slice(0, 2).sort((a, b) => a.label.localeCompare(b.label));
  expect(surest).toMatchObject([
    { label: "Duvet Covers", replacesParent: { key: "Garden Tools" }, parent: { key: "Bedding" } },
    { label: "Table Lamps", replacesParent: { key: "Cookware" }, parent: { key: "Lighting" } },
  ]);
  expect(moves.length).toBeLessThan(6);
  expect(moves).not.toContainEqual(
    expect.objectContaining({ label: "Vacuum Cleaners", parent: { key: "Vacuum Cleaner Accessories" } }),
  );
  await api.commit("approveSuggestions", { ids: [surest[0].id] });
  expect((await api.concept(graph, "Duvet Covers", "parents { nodes { key } }")).parents.nodes).toEqual([
    { key: "Bedding" },
  ]);
});

it("leaves an edge alone once a move of it was rejected, and withdraws a move that an edit made needless", async () => {
  const graph = await api.createGraph(MISFILED);
  const moves = Object.fromEntries((await audit(graph)).map((move) => [move.label, move]));
  await api.commit("rejectSuggestions", { ids: [moves["Table Lamps"].id] });
  expect(moves).toHaveProperty("Duvet Covers");
  const edge = { childId: await api.conceptId(graph, "Duvet Covers") };
  await api.commit("addEdge", { ...edge, parentId: await api.conceptId(graph, "Bedding") });
  await api.commit("removeEdge", { ...edge, parentId: await api.conceptId(graph, "Garden Tools") });
  expect((await audit(graph)).filter(({ label }) => ["Table Lamps", "Duvet Covers"].includes(label))).toEqual([]);
});

it("holds back a move that would close a cycle with one that waits in the queue", async () => {
  const shop = await groceryQueue(api, MISFILED);
  const { graph } = shop;
  const moves = Object.fromEntries((await audit(graph)).map((move) => [move.label, move]));
  expect(moves["Table Lamps"].parent.key).toBe("Lighting");
  // No model would propose the opposite move, so the test queues it.
  await shop.queue(shop.move("Lighting", "Home", "Table Lamps"));
  const queue = await audit(graph, { subtreeId: await api.conceptId(graph, "Cookware") });
  expect(queue).not.toContainEqual(expect.objectContaining({ label: "Table Lamps", parent: { key: "Lighting" } }));
});

it("proposes only moves that can all be approved together", async () => {
  // Twins that are scattered at random each want to go under the other.
  const labels = HOUSEWARES.split("\n")
    .slice(1)
    .map((row) => row.split(",")[0]);
  let proposed = 0;
  const property = fc.asyncProperty(fc.array(fc.nat(), { minLength: 12, maxLength: 12 }), async (picks) => {
    const twins = picks.flatMap((pick, index) =>
      ["Red", "Blue"].map(
        (colour, side) =>
          `twin${index}${colour},${labels[(pick + 37 * side) % labels.length]},${colour} Gadget ${index}`,
      ),
    );
    const graph = await api.createGraph([HOUSEWARES, ...twins].join("\n"));
    const moves = await audit(graph);
    proposed += moves.length;
    const { approvedCount } = await api.commit(
      "approveAbove",
      { graph, filter: { minConfidence: 0, kind: "PARENT" } },
      "approvedCount",
    );
    expect(approvedCount).toBe(moves.length);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 5 });
  expect(proposed).toBeGreaterThan(10);
});
