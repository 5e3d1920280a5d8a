import { skipToken, useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { isSameName } from "../../../src/common/same-name";
import { type FoundEntityFragment, SearchEntitiesDocument } from "../api/generated/graphql";
import { type Match, Picker, type PickerProps, type Search } from "./ConceptPicker";

/** Like `ConceptPicker`. Each entity is listed with a concept of its own, and namesakes also with their keys. */
export function EntityPicker(props: PickerProps): ReactNode {
  return <Picker {...props} nouns={["entity", "entities"]} useSearch={useEntitySearch} />;
}

function useEntitySearch(graph: string, text: string): Search {
  const query = useQuery(
    SearchEntitiesDocument,
    text ? { variables: { graph, text }, fetchPolicy: "no-cache" } : skipToken,
  );
  const found = query.data?.graph;
  // Those of that very name come first, since the others are in no order of merit.
  const byId = new Map([...(found?.named.nodes ?? []), ...(found?.entities.nodes ?? [])].map((one) => [one.id, one]));
  return { query, matches: found ? [...byId.values()].map((entity) => matchOf(entity, text)) : undefined };
}

function matchOf({ id, name, key, aliases, concepts }: FoundEntityFragment, text: string): Match {
  const named = { __typename: "Concept", id, label: name, qualifier: key } as const;
  const names = [name, ...aliases, ...(key ? [key] : [])];
  const value = names.find((other) => isSameName(text, other)) ?? name;
  return { node: { ...named, paths: [[...concepts.nodes, named]] }, match: { value } };
}

/** The id that an `EntityPicker` holds, for a form that cannot do without one. */
export function pickedEntity(id: string): string {
  if (!id) throw new Error("Choose an entity first.");
  return id;
}
