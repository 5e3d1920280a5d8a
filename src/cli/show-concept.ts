// All that one concept holds, as a table.
import type { AttributeValue } from "../common/concept-properties.js";
import type { ConceptText } from "../common/concept-texts.js";
import { textName } from "../graph/facts.js";
import type { Client } from "./client.js";
import { noSuchConcept } from "./concept-keys.js";
import { fieldText, type Result, table } from "./output.js";

export interface ShowFlags {
  release?: string;
  language?: string;
}

type Named = { key: string; label: string };
type List<Node> = { totalCount: number; nodes: Node[] };
type Row = [field: string, value: string];

interface Concept {
  key: string;
  slug: string;
  texts: ConceptText[];
  deprecated: boolean;
  successor: Named | null;
  parents: List<Named>;
  children: List<Named>;
  ownAttributes: AttributeValue[];
  attributes: (AttributeValue & { inheritedFrom: Named | null })[];
  relations: List<{ type: string; concept: Named }>;
}

const MAX_LISTED = 100;
const NAME_FIELDS = "key label(language: $language)";

const CONCEPT_QUERY = `query ($graph: String!, $release: String, $key: String!, $language: String) {
  graph(key: $graph, release: $release) {
    concept(key: $key) {
      key slug texts { kind value language } deprecated successor { ${NAME_FIELDS} }
      parents(first: ${MAX_LISTED}) { totalCount nodes { ${NAME_FIELDS} } }
      children(first: ${MAX_LISTED}, language: $language) { totalCount nodes { ${NAME_FIELDS} } }
      ownAttributes { name value language }
      attributes(language: $language) { name type value language inheritedFrom { ${NAME_FIELDS} } }
      relations(first: ${MAX_LISTED}) { totalCount nodes { type concept { ${NAME_FIELDS} } } }
    }
  }
}`;

export async function showConcept(client: Client, graph: string, key: string, flags: ShowFlags): Promise<Result> {
  const { concept } = await client.readGraph<{ concept: Concept | null }>(CONCEPT_QUERY, { graph, key, ...flags });
  if (!concept) throw noSuchConcept(key);
  const texts = concept.texts.filter(({ kind }) => kind !== "RELATED");
  const rows: Row[] = [
    ["key", concept.key],
    ["slug", concept.slug],
    ...statusRows(concept),
    ...texts.map(({ kind, language, value }): Row => [fieldText(textName(kind), language), value]),
    ...listRows(concept.parents, (parent) => ["parent", nameOf(parent)]),
    ...listRows(concept.children, (child) => ["child", nameOf(child)]),
    ...valueRows(concept),
    ...listRows(concept.relations, ({ type, concept: other }) => [type, nameOf(other)]),
  ];
  return { json: concept, text: table(["field", "value"], rows) };
}

function nameOf({ key, label }: Named): string {
  return key === label ? label : `${label} (${key})`;
}

function statusRows({ deprecated, successor }: Concept): Row[] {
  if (!deprecated) return [];
  return [["status", successor ? `replaced by ${nameOf(successor)}` : "deprecated"]];
}

function listRows<Node>({ totalCount, nodes }: List<Node>, rowOf: (node: Node) => Row): Row[] {
  const rows = nodes.map(rowOf);
  return totalCount > nodes.length ? [...rows, ["", `and ${totalCount - nodes.length} more`]] : rows;
}

/** Its own values in every language, and then those that it inherits. */
function valueRows({ ownAttributes, attributes }: Concept): Row[] {
  const inherited = attributes.flatMap(({ inheritedFrom, ...held }) =>
    inheritedFrom ? { ...held, value: `${held.value}, from ${nameOf(inheritedFrom)}` } : [],
  );
  return [...ownAttributes, ...inherited].map(({ name, language, value }) => [fieldText(name, language), value]);
}
