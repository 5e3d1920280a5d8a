import fc from "fast-check";
import { expect, it } from "vitest";
import { SEEDED } from "../support/arbitraries.js";
import { Graph, KITCHEN, useServerPair, WHOLE_TAXONOMY } from "./support.js";

const { api, withoutMemory } = useServerPair();

/** Few, so that labels, slugs and keys clash, and the key of a deleted concept comes back. */
const WORDS = ["pans", "pots", "woks", "lids", "=sum", "Öl"];
const CHILDREN_OF_DEPRECATED = ["KEEP", "REATTACH", "TO_REPLACEMENT", "DEPRECATE"];

const oneOf = (items, number) => items[number % items.length];

/** Each gives a mutation's name and input. `one` and `other` are concepts, and `number` decides the rest. */
const EDITS = {
  create: ({ graph, one, word, number }) => [
    "createConcept",
    { graph, key: number % 2 ? word : `new-${number}`, label: word, parentIds: number % 5 ? [one.id] : [] },
  ],
  rename: ({ one, word, number }) => [
    "updateConcept",
    { conceptId: one.id, label: word, language: oneOf([undefined, "de"], number) },
  ],
  describe: ({ one, word }) => ["updateConcept", { conceptId: one.id, definition: word, addSynonyms: [`${word}s`] }],
  move: ({ one, other }) => ["moveConcept", { conceptId: one.id, parentId: other.id }],
  addParent: ({ one, other }) => ["addEdge", { childId: one.id, parentId: other.id }],
  merge: ({ one, other }) => ["mergeConcept", { conceptId: one.id, intoId: other.id }],
  deprecate: ({ one, other, number }) => [
    "deprecateConcept",
    { conceptId: one.id, replacementId: number % 3 ? other.id : null, children: oneOf(CHILDREN_OF_DEPRECATED, number) },
  ],
  reinstate: ({ concepts, one }) => [
    "reinstateConcept",
    { conceptId: (concepts.find(({ deprecated }) => deprecated) ?? one).id },
  ],
  delete: ({ one, number }) => [
    "deleteConcept",
    { conceptId: one.id, children: oneOf(["REATTACH", "DETACH", "DELETE"], number) },
  ],
  setAttribute: ({ one, word, number }) => [
    "setAttributeValues",
    { conceptId: one.id, values: [{ name: "note", value: word, language: oneOf([null, "de"], number) }] },
  ],
  declare: ({ graph, number }) =>
    number % 3
      ? ["declareAttribute", { graph, name: "note", type: "TEXT", inherited: number % 2 === 0 }]
      : ["removeAttribute", { graph, name: "note" }],
  relate: ({ one, other, number }) => [
    "relateConcepts",
    { conceptId: one.id, otherId: other.id, type: oneOf(["related", "part of", "has part"], number) },
  ],
  setSlug: ({ one, word }) => ["setConceptSlug", { conceptId: one.id, slug: word }],
  order: ({ graph, concepts, one }) => {
    const parentOf = ({ parents }) => parents.nodes[0]?.id;
    const siblings = concepts.filter((concept) => parentOf(concept) === parentOf(one));
    return ["orderSiblings", { graph, parentId: parentOf(one), conceptIds: siblings.map(({ id }) => id).reverse() }];
  },
  setLanguage: ({ graph, number }) => ["changeGraphLanguage", { graph, language: oneOf(["de", "en"], number) }],
  undo: ({ changes, number }) => ["undoChange", { changeId: oneOf(changes, number).id }],
};

const KINDS = [...Object.keys(EDITS), "import"];
const step = fc.record({
  kind: fc.noBias(fc.constantFrom(...KINDS, "create", "undo", "undo")),
  first: fc.nat(99),
  second: fc.nat(99),
  number: fc.noBias(fc.nat(99)),
  word: fc.constantFrom(...WORDS),
});

/** Says whether the step changed anything. Many are refused, as a user's would be. */
async function take(graph, { kind, first, second, number, word }) {
  const draft = await graph.read(`
    concepts(includeDeprecated: true) { nodes { id key deprecated parents { nodes { id } } } }
    changes(first: 4) { nodes { id kind } }`);
  const concepts = draft.concepts.nodes;
  if (kind === "import" || concepts.length === 0) {
    const csv = `${KITCHEN.replace("Pots", word)}\nfrom-file-${number},garden,${word},,`;
    const options = { parents: "replace", prune: String(number % 2 === 0) };
    return (await api.import(graph.key, csv, options)).status === "SUCCEEDED";
  }
  const changes = draft.changes.nodes.filter((change) => change.kind !== "RELEASE");
  const [one, other] = [oneOf(concepts, first), oneOf(concepts, second)];
  const [name, input] = EDITS[kind]({ graph: graph.key, concepts, changes, one, other, word, number });
  return (await api.mutate(name, input, "change { id }")).change !== null;
}

const TEXT_NAMES = { PREFERRED_LABEL: "label", ALTERNATIVE_LABEL: "synonym" };
const fact = (key, name, language, value) => JSON.stringify([key, name, language ?? null, value]);

/** What the draft says, as a set of facts in a diff's terms. The API does not show which orders are manual. */
async function factsOf(graph, { concepts }) {
  const orders = await api.services.db.siblingOrder.findMany({
    where: { graph: { key: graph.key } },
    include: { parent: true },
  });
  return new Set([
    ...orders.map(({ parent, keys }) => fact(parent?.key ?? null, "order", null, keys)),
    ...concepts.nodes.flatMap(({ key, slug, texts, ownAttributes, relations, parents, deprecated, replacedBy }) => [
      fact(key, "slug", null, slug),
      ...texts.map(({ kind, language, value }) => fact(key, TEXT_NAMES[kind] ?? kind.toLowerCase(), language, value)),
      ...ownAttributes.map(({ name, language, value }) => fact(key, `attribute:${name}`, language, value)),
      ...relations.nodes
        .filter(({ type }) => type !== "related")
        .map(({ type, concept }) => fact(key, `relation:${type}`, null, concept.key)),
      ...parents.nodes.map((parent) => fact(key, "parent", null, parent.key)),
      ...(deprecated ? [fact(key, "status", null, "deprecated")] : []),
      ...(replacedBy ? [fact(key, "replaced by", null, replacedBy.key)] : []),
    ]),
  ]);
}

function applied(entries, oldFacts) {
  const facts = new Set(oldFacts);
  for (const { key, differences } of entries) {
    for (const { name, language, before, after } of differences) {
      // An order is one value, and other lists are sets of values.
      const factsIn = (values) =>
        (name === "order" && values.length > 0 ? [values] : values).map((value) => fact(key, name, language, value));
      for (const gone of factsIn(before)) expect(facts.delete(gone), gone).toBe(true);
      for (const gained of factsIn(after)) facts.add(gained);
    }
  }
  return facts;
}

async function makeRelease(graph, name) {
  const taxonomy = await graph.read(WHOLE_TAXONOMY);
  const release = { name, taxonomy, exports: await graph.exports(), facts: await factsOf(graph, taxonomy) };
  await graph.release(name);
  return release;
}

async function expectDiff(graph, from, to) {
  const entries = "entries(first: 1000) { nodes { key differences { name language before after } } }";
  const { diff } = await graph.read(`diff(from: "${from.name}", to: "${to.name}") { ${entries} }`);
  expect(applied(diff.entries.nodes, from.facts)).toEqual(to.facts);
}

it("keeps each release as it was through random edits, and its diffs lead from one to another", async () => {
  const effective = new Set();
  const rounds = fc.array(fc.array(step, { minLength: 12, maxLength: 12 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(rounds, async (stepsByRound) => {
    const graph = await Graph.create(api, KITCHEN);
    await graph.change("declareAttribute", { name: "note", type: "TEXT", inherited: true });
    await graph.change("declareRelationType", { name: "part of", inverse: "has part" });
    const releases = [await makeRelease(graph, "start")];
    for (const [round, steps] of stepsByRound.entries()) {
      for (const one of steps) if (await take(graph, one)) effective.add(one.kind);
      releases.push(await makeRelease(graph, `v${round}`));
    }
    for (const [index, { name, taxonomy, exports }] of releases.slice(0, -1).entries()) {
      expect(await graph.exports({ release: name })).toEqual(exports);
      for (const server of [api, withoutMemory])
        expect(await graph.through(server).read(WHOLE_TAXONOMY, name)).toEqual(taxonomy);
      await expectDiff(graph, releases[index], releases[index + 1]);
      await expectDiff(graph, releases.at(-1), releases[index]);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 3, endOnFailure: true });
  expect([...effective].sort()).toEqual(KINDS.toSorted());
});
