// A thing as a list of named values, so that any two states of it can be compared and shown alike.
import { groupBy } from "../common/collections.js";
import type { ConceptMapping } from "../common/concept-mappings.js";
import type { AttributeValue, Relation } from "../common/concept-properties.js";
import type { ConceptText } from "../common/concept-texts.js";

/** One thing that a row says. Several can share a name, as synonyms do. */
export interface Fact {
  name: string;
  language?: string;
  /** Absent where the row does not say it. */
  value?: string | null;
}

export type Difference = { name: string; language?: string; before: string[]; after: string[] };

/** A concept without its ids, which differ from server to server. */
export type ConceptState = {
  texts: ConceptText[];
  attributes: AttributeValue[];
  relations: Relation[];
  parentKeys: string[];
  deprecated: boolean;
  replacedBy: string | null;
};

const TEXT_NAMES: Partial<Record<string, string>> = { PREFERRED_LABEL: "label", ALTERNATIVE_LABEL: "synonym" };

export function textName(kind: ConceptText["kind"]): string {
  return TEXT_NAMES[kind] ?? kind.toLowerCase().replaceAll("_", " ");
}

/** What a concept says of itself, apart from its place and its status. */
export function contentFacts({
  texts,
  attributes,
  relations,
}: Pick<ConceptState, "texts" | "attributes" | "relations">): Fact[] {
  return [
    ...texts.map(({ kind, language, value }) => ({ name: textName(kind), language, value })),
    ...attributes.map(({ name, language, value }) => ({ name: `attribute:${name}`, language, value })),
    ...relations.map(({ name, key }) => ({ name: `relation:${name}`, value: key })),
  ];
}

const MAPPING_PREFIX = "mapping:";

/** Of the mappings to other graphs. Those to IRIs are among the texts. */
export function mappingFacts(mappings: readonly ConceptMapping[] | null | undefined): Fact[] {
  return (mappings ?? []).flatMap(({ relation, graph, key }) =>
    graph === undefined
      ? []
      : { name: MAPPING_PREFIX + graph, value: key === undefined ? "none" : `${relation.toLowerCase()}: ${key}` },
  );
}

/** The key of the other graph that a fact tells of, if it does. */
export function mappedGraphOf({ name }: Pick<Fact, "name">): string | undefined {
  return name.startsWith(MAPPING_PREFIX) ? name.slice(MAPPING_PREFIX.length) : undefined;
}

export function factsOf(state: ConceptState): Fact[] {
  return [
    ...contentFacts(state),
    ...state.parentKeys.map((value) => ({ name: "parent", value })),
    { name: "status", value: state.deprecated ? "deprecated" : undefined },
    { name: "replaced by", value: state.replacedBy },
  ];
}

export function differencesOf(before: readonly Fact[], after: readonly Fact[]): Difference[] {
  const keyOf = ({ name, language }: Fact): string => JSON.stringify([name, language]);
  const factsBefore = groupBy(before, keyOf);
  const factsAfter = groupBy(after, keyOf);
  const valuesOf = (facts: Fact[] = []): string[] => facts.flatMap(({ value }) => value ?? []);
  return [...groupBy([...after, ...before], keyOf)]
    .map(([key, [{ name, language }]]) => ({
      name,
      language,
      before: valuesOf(factsBefore.get(key)),
      after: valuesOf(factsAfter.get(key)),
    }))
    .filter((difference) => !haveSameValues(difference.before, difference.after));
}

export function haveSameValues(some: readonly string[], others: readonly string[]): boolean {
  return some.length === others.length && JSON.stringify(some.toSorted()) === JSON.stringify(others.toSorted());
}
