const times = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join(" ");
const nested = (levels, size) => `${`children(first: ${size}) { nodes { `.repeat(levels)} id ${"} }".repeat(levels)}`;
const under = (selection) => `graph(key: "any") { concept(key: "any") { ${selection} } }`;
const COST = /cost of .* the limit is 1000000/;

export const COSTLY_QUERIES = [
  { what: "depth", query: `{ ${under(nested(10, 1))} }`, limit: /depth of 23, and the limit is 20/ },
  { what: "large pages", query: `{ ${under(nested(3, 1000))} }`, limit: COST },
  {
    what: "page sizes in variables",
    query: `query ($n: Int!) { ${under(nested(3, "$n"))} }`,
    variables: { n: 1000 },
    limit: COST,
  },
  {
    what: "page sizes in a variable's default",
    query: `query ($n: Int! = 1000) { ${under(nested(3, "$n"))} }`,
    limit: COST,
  },
  {
    what: "a negative size beside a large one",
    query: `{ a: ${under(nested(3, 1000))} b: ${under(nested(3, -1000))} }`,
    limit: COST,
  },
  {
    what: "aliased model calls",
    query: `{ ${times(21, (index) => `a${index}: suggestParents(input: { graph: "any", label: "x" }) { model { id } }`)} }`,
    limit: COST,
  },
  {
    what: "aliased searches by meaning",
    query: `{ graph(key: "any") { ${times(21, (index) => `a${index}: search(text: "x", mode: MEANING) { totalCount }`)} } }`,
    limit: COST,
  },
  {
    what: "fragments that double",
    query: `{ ...F0 } ${times(60, (index) => `fragment F${index} on Query { ...F${index + 1} ...F${index + 1} }`)} fragment F60 on Query { __typename }`,
    limit: COST,
  },
  { what: "too many tokens", query: `{ ${"__typename ".repeat(100_000)} }`, limit: /15000 tokens/ },
  {
    what: "brackets that would overflow the stack",
    query: `{ graph(key: ${"[".repeat(100_000)}`,
    limit: /limit of 200/,
  },
];
