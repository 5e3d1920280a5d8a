import fc from "fast-check";
import { expect, it } from "vitest";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

it("never leaves a term with approved answers of different kinds", async () => {
  const someAnswers = fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 3 });
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ action: fc.constant("approveSuggestions"), chosen: someAnswers }) },
    fc.record({ action: fc.constantFrom("rejectSuggestions", "reopenSuggestions", "queue"), chosen: someAnswers }),
    fc.record({ action: fc.constantFrom("removeSynonym", "deleteConcept", "approveAbove") }),
    { weight: 3, arbitrary: fc.record({ action: fc.constant("undo"), age: fc.nat(2) }) },
  );
  const kindsSeen = new Set();

  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
    const shop = await groceryQueue(api, "id,parent,label\nfood,,food\npotato,food,potato\nonion,food,onion");
    const { graph } = shop;
    const answers = [
      shop.parent("Spud", "food"),
      shop.parent("Spud", "onion"),
      shop.synonym("Spud", "potato"),
      shop.synonym("Spud", "onion"),
      shop.dismissal("Spud"),
    ];
    const conceptsNamed = async () => {
      const { concepts } = await api.graph(graph, "concepts { nodes { id label synonyms } }");
      return concepts.nodes.filter(({ label, synonyms }) => [label, ...synonyms].includes("Spud"));
    };

    async function take({ action, chosen = [], age }) {
      const suggestions = chosen.map((index) => answers[index]);
      if (action === "queue") return shop.queue(...suggestions);
      if (action === "approveAbove") return api.mutate(action, { graph, filter: { minConfidence: 0 } });
      if (action.endsWith("Suggestions")) return api.mutate(action, { ids: shop.ids(...suggestions) });
      if (action === "undo") {
        const afterImport = (await api.graph(graph, "changes { nodes { id } }")).changes.nodes.slice(0, -1);
        return afterImport[age] && api.mutate("undoChange", { changeId: afterImport[age].id });
      }
      for (const { id, label } of await conceptsNamed()) {
        if (action === "removeSynonym") await api.mutate("updateConcept", { conceptId: id, removeSynonyms: ["Spud"] });
        else if (label === "Spud") await api.mutate("deleteConcept", { conceptId: id });
      }
    }

    for (const next of steps) {
      await take(next);
      const { reviewQueue } = await api.graph(
        graph,
        "reviewQueue(filter: { status: APPROVED }) { nodes { __typename } }",
      );
      const kinds = new Set(reviewQueue.nodes.map(({ __typename }) => __typename));
      expect(kinds.size).toBeLessThanOrEqual(1);
      for (const kind of kinds) kindsSeen.add(kind);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
  expect(kindsSeen.size).toBe(3);
});
