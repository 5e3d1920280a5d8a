import {
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from "graphql";
import { expect, it } from "vitest";
import { schema } from "../../src/resolvers/executable-schema.js";
import { LIST_LIMITS } from "../../src/resolvers/request/list-limits.js";
import { useServer } from "../support/server.js";

const api = useServer();

const isList = ({ type }) => isListType(getNullableType(type));
const required = (inputs) =>
  Object.fromEntries(
    inputs.filter(({ type }) => isNonNullType(type)).map((input) => [input.name, isList(input) ? [] : some(input)]),
  );

function some(input) {
  const type = getNamedType(input.type);
  if (isInputObjectType(type)) return required(Object.values(type.getFields()));
  if (isEnumType(type)) return type.getValues()[0].name;
  return { Int: 1, Float: 1, Boolean: true }[type.name] ?? "a";
}

/** Each list within some inputs, with values for the inputs in which that list is one too long. */
function* overfilled(owner, inputs) {
  for (const input of inputs) {
    const filled = (value) => ({ ...required(inputs), [input.name]: value });
    const type = getNamedType(input.type);
    if (isList(input)) {
      const limit = Number(/At most ([\d,]+)\.$/.exec(input.description)[1].replaceAll(",", ""));
      yield { list: `${owner}.${input.name}`, limit, values: filled(new Array(limit + 1).fill(some(input))) };
    }
    for (const inner of isInputObjectType(type) ? overfilled(type.name, Object.values(type.getFields())) : [])
      yield { ...inner, values: filled(isList(input) ? [inner.values] : inner.values) };
  }
}

const CASES = Object.values(schema.getTypeMap())
  .flatMap((type) => Object.values(type.getFields?.() ?? {}).map((field) => ({ type: type.name, field })))
  .flatMap(({ type, field }) =>
    [...overfilled(`${type}.${field.name}`, field.args ?? [])].map((found) => ({ type, field, ...found })),
  );

/** The way from an operation to a field of each type that takes a list. */
const OPERATIONS = {
  Mutation: (field, variables) => `mutation ${variables} { ${field} { userErrors { code message } } }`,
  Query: (field, variables) => `query ${variables} { ${field} { __typename } }`,
  Graph: (field, variables, graph) => `query ${variables} { graph(key: "${graph}") { ${field} { __typename } } }`,
  Concept: (field, variables, graph, inside) =>
    `query ${variables} { graph(key: "${graph}") { concept(key: "a") { ${field} ${inside} } } }`,
  Entity: (field, variables, graph, inside) =>
    `query ${variables} { graph(key: "${graph}") { entity(key: "a") { ${field} ${inside} } } }`,
};

it("refuses every list in the schema that is past the limit that its description states", async () => {
  const graph = await api.createGraph("id,label\na,Tea");
  await api.commit("createEntity", { graph, key: "a", name: "Sencha" });
  expect(CASES.map(({ list }) => list)).toEqual(expect.arrayContaining(Object.keys(LIST_LIMITS)));
  for (const { type, field, list, limit, values } of CASES) {
    const args = field.args.filter(({ name }) => name in values);
    const call = `${field.name}(${args.map(({ name }) => `${name}: $${name}`)})`;
    const variables = `(${args.map((arg) => `$${arg.name}: ${arg.type}`)})`;
    const inside = isLeafType(getNamedType(field.type)) ? "" : "{ __typename }";
    const { data, errors } = await api.request(OPERATIONS[type](call, variables, graph, inside), values);
    const [{ message }] = type === "Mutation" ? data[field.name].userErrors : errors;
    expect(message, list).toBe(`${list.split(".").at(-1)} has ${limit + 1} items, and the limit is ${limit}.`);
  }
});

it("answers a mutation with a whole payload, which names the list", async () => {
  expect(await api.mutate("approveSuggestions", { ids: new Array(10_001).fill("a") }, "edges { id }")).toMatchObject({
    edges: [],
    userErrors: [{ code: "INVALID", field: ["input", "ids"] }],
  });
});

it("lets no edit give a concept more texts than an import accepts", async () => {
  const graph = await api.createGraph("id,label\na,Tea\nb,Chai");
  const [conceptId, otherId] = [await api.conceptId(graph, "a"), await api.conceptId(graph, "b")];
  const addSynonyms = Array.from({ length: 1999 }, (_, index) => `Tea ${index}`);
  await api.commit("updateConcept", { conceptId, addSynonyms });
  const refused = { userErrors: [{ message: expect.stringContaining("limit of 2000 texts") }] };
  expect(await api.mutate("updateConcept", { conceptId, addSynonyms: ["Cha"] })).toMatchObject(refused);
  expect(await api.mutate("mergeConcept", { conceptId: otherId, intoId: conceptId })).toMatchObject(refused);
  expect((await api.graph(await api.createGraph(await api.export(graph, "csv")))).conceptCount).toBe(2);
});
