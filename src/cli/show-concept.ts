// All that one concept holds, as a table.
import { textName } from "../graph/facts.js";
import type { Client } from "./client.js";
import { noSuchConcept } from "./concept-keys.js";
import { type NamedFragment, ShowConceptDocument, type ShownConceptFragment } from "./generated/graphql.js";
import { fieldText, type Result, table } from "./output.js";

export interface ShowFlags {
  release?: string;
  language?: string;
}

type List<Node> = { totalCount: number; nodes: Node[] };
type Row = [field: string, value: string];

export async function showConcept(client: Client, graph: string, key: string, flags: ShowFlags): Promise<Result> {
  const { concept } = await client.readGraph(ShowConceptDocument, { graph, key, ...flags });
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
    ...mappingRows(concept),
  ];
  return { json: concept, text: table(["field", "value"], rows) };
}

function nameOf({ key, label }: NamedFragment): string {
  return key === label ? label : `${label} (${key})`;
}

function statusRows({ deprecated, successor }: ShownConceptFragment): Row[] {
  if (!deprecated) return [];
  return [["status", successor ? `replaced by ${nameOf(successor)}` : "deprecated"]];
}

/** Those to other graphs. One to an IRI is shown among the texts. */
function mappingRows({ mappings }: ShownConceptFragment): Row[] {
  return mappings.flatMap(({ relation, targetGraph, targetKey, target, isBroken }): Row[] => {
    if (targetGraph === null) return [];
    const name = target ? nameOf(target) : (targetKey ?? "nothing");
    const field = relation === "NONE" ? "match" : `${relation.toLowerCase()} match`;
    return [[`${field} in ${targetGraph}`, isBroken ? `${name}, which is gone` : name]];
  });
}

function listRows<Node>({ totalCount, nodes }: List<Node>, rowOf: (node: Node) => Row): Row[] {
  const rows = nodes.map(rowOf);
  return totalCount > nodes.length ? [...rows, ["", `and ${totalCount - nodes.length} more`]] : rows;
}

/** Its own values in every language, and then those that it inherits. */
function valueRows({ ownAttributes, attributes }: ShownConceptFragment): Row[] {
  const inherited = attributes.flatMap(({ inheritedFrom, ...held }) =>
    inheritedFrom ? { ...held, value: `${held.value}, from ${nameOf(inheritedFrom)}` } : [],
  );
  return [...ownAttributes, ...inherited].map(({ name, language, value }) => [fieldText(name, language), value]);
}
