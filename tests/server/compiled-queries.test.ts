import fc from "fast-check";
import { execute, parse, validate } from "graphql";
import { beforeAll, expect, it } from "vitest";
import { createContext } from "../../src/resolvers/request/context.js";
import { schema } from "../../src/resolvers/executable-schema.js";
import { SEEDED } from "../support/arbitraries.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
let graph;
beforeAll(async () => (graph = await api.createGraph(GROCERIES)));

/** The answer of graphql-js alone, with no compiler. */
async function reference(query, variableValues) {
  const contextValue = createContext(api.services, { principal: null }, new AbortController().signal, 2 ** 26);
  const document = parse(query);
  expect(validate(schema, document)).toEqual([]);
  return JSON.stringify(await execute({ schema, document, variableValues, contextValue }));
}

/** A query is compiled the second time that it comes. Answers are compared as text, since their order counts too. */
async function expectAgreement(query, variableSets) {
  for (const variables of [variableSets[0], ...variableSets])
    expect(JSON.stringify(await api.request(query, variables))).toBe(await reference(query, variables));
}

/** By name: a variable's type, a default for it, and values to give. */
const VARIABLES = {
  key: ["String", '"fish"', ["fruit", "nothing"]],
  size: ["Int", "2", [0, 1, 3]],
  all: ["Boolean", "false", [true, false]],
  valueOf: ["String", '"de"', ["fr", "en"]],
  mode: ["SearchMode", "TEXT", ["TEXT"]],
  keys: ["[String!]", '"fruit"', [[], ["fish", "fruit"], "fish"]],
};
const USES = `concept(key: $key) { key label(language: $valueOf) children(first: $size, includeDeprecated: $all) { nodes { key } } }
  search(text: "a", mode: $mode, first: $size) { nodes { key } }
  conceptsByKeys(keys: $keys) { key }
  listed: conceptsByKeys(keys: [$key, "food"]) { key }`;

/** A declaration, and a way to draw the values that it allows. Undefined leaves the variable out. */
function declarations(name) {
  const [type, literal, values] = VARIABLES[name];
  const forms = [
    [`${type}!`, values],
    [`${type}! = ${literal}`, [undefined, ...values]],
    [`${type} = ${literal}`, [undefined, ...values]],
  ];
  // The other variables stand where a value is required.
  if (!["key", "keys"].includes(name)) forms.push([type, [undefined, ...values]]);
  if (name === "valueOf") forms.push([`${type} = ${literal}`, [null]], [`${type} = null`, [undefined]]);
  return fc.constantFrom(...forms).chain(([form, allowed]) =>
    fc.record({
      name: fc.constant(name),
      text: fc.constant(`$${name}: ${form}`),
      values: fc.array(fc.constantFrom(...allowed), { minLength: 3, maxLength: 3 }),
    }),
  );
}

function selections(directive, fragments, depth) {
  const leaf = fc.constantFrom("key", "label", "childCount", "name: label", "code: key", "__typename", "version");
  const options = [fc.tuple(leaf, directive).map((parts) => parts.join(" "))];
  if (fragments.length > 0)
    options.push(fc.tuple(fc.constantFrom(...fragments), directive).map(([name, when]) => `...${name} ${when}`));
  if (depth > 0) {
    const inner = selections(directive, fragments, depth - 1);
    const link = fc.constantFrom("children(first: 2)", "parents", "few: children(first: 1)");
    options.push(
      fc.tuple(link, directive, inner).map(([field, when, body]) => `${field} ${when} { nodes { ${body} } }`),
      fc
        .tuple(fc.constantFrom("...", "... on Concept"), directive, inner)
        .map(([spread, when, body]) => `${spread} ${when} { ${body} }`),
    );
  }
  return fc.array(fc.oneof(...options), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(" "));
}

function queries(directive) {
  return fc
    .tuple(selections(directive, ["A", "B"], 2), selections(directive, ["B"], 1), selections(directive, [], 1))
    .map(([main, a, b]) => {
      const fragments = [];
      if (main.includes("...A")) fragments.push(`fragment A on Concept { ${a} }`);
      if ((main + fragments).includes("...B")) fragments.push(`fragment B on Concept { ${b} }`);
      const body = `{ graph(key: "${graph}") { concept(key: "fruit") { ${main} } } } ${fragments.join(" ")}`;
      const declared = ["$x", "$y"].filter((name) => body.includes(name)).map((name) => `${name}: Boolean!`);
      return `query ${declared.length > 0 ? `(${declared})` : ""} ${body}`;
    });
}

const VARIABLE_SETS = [
  { x: true, y: false },
  { x: false, y: true },
  { x: true, y: true },
];

it("keeps the fields of a fragment that is included by a variable, however often the query runs", () =>
  expectAgreement(
    `query ($x: Boolean!) { graph(key: "${graph}") { concept(key: "fruit") { ...Named @include(if: $x) ...Named } } }
     fragment Named on Concept { key children(first: 1) { nodes { label } } }`,
    VARIABLE_SETS,
  ));

it.each([
  ["fragments and aliases", fc.constant("")],
  ["directives too", fc.constantFrom("", "", "@include(if: $x)", "@skip(if: $y)", "@skip(if: true)")],
])("answers as graphql-js does, over %s", (_, directive) =>
  fc.assert(
    fc.asyncProperty(queries(directive), (query) => expectAgreement(query, VARIABLE_SETS)),
    { ...SEEDED, numRuns: 60 },
  ),
);

it("answers as graphql-js does, over variables and their defaults", () =>
  fc.assert(
    fc.asyncProperty(fc.tuple(...Object.keys(VARIABLES).map(declarations)), (declared) => {
      const variablesAt = (index) =>
        Object.fromEntries(
          declared.map(({ name, values }) => [name, values[index]]).filter(([, value]) => value !== undefined),
        );
      const query = `query (${declared.map(({ text }) => text)}) { graph(key: "${graph}") { ${USES} } }`;
      return expectAgreement(query, [0, 1, 2].map(variablesAt));
    }),
    { ...SEEDED, numRuns: 60 },
  ));
