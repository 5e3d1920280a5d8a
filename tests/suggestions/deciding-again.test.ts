import { expect, it } from "vitest";
import { GOOGLE } from "../support/biographies.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

it("adds approved members to a second class that is given by its label", async () => {
  const { graph, parent, ids } = await groceryQueue(api);
  const member = { ...parent("", "food"), proposal: { kind: "MEMBER", name: "Ohio", seedsHash: "seeds" } };
  const approve = (label) => api.commit("approveSuggestions", { ids: ids(member), label }, "change { id }");
  await approve("state");
  expect((await approve("State")).change).toBeNull();
  await approve("place");
  const { entities } = await api.graph(graph, "entities { nodes { concepts { nodes { label } } } }");
  expect(entities.nodes).toEqual([{ concepts: { nodes: [{ label: "place" }, { label: "state" }] } }]);
});

it("remembers the approval that stored an entity, and what it made", async () => {
  const graph = await api.createGraph();
  const selection = "suggestions { id review { status concept { label } entity { name } } }";
  const extract = async () => (await api.ask("extractConcepts", { graph, ...GOOGLE }, selection)).suggestions[0];
  await api.commit("approveSuggestions", { ids: [(await extract()).id], description: GOOGLE.description });
  expect((await extract()).review).toEqual({
    status: "APPROVED",
    concept: { label: "company" },
    entity: { name: GOOGLE.name },
  });
});
