import { useState } from "react";
import type { NamedFragment } from "../api/generated/graphql";
import { nameOf } from "../ui/concepts";

/** The name of each concept that has been in the list, since a draft can still hold one that has left it. */
export function useLabels(concepts: NamedFragment[]): (id: string) => string {
  const [labels, setLabels] = useState(new Map<string, string>());
  if (concepts.some((concept) => labels.get(concept.id) !== nameOf(concept)))
    setLabels(new Map([...labels, ...concepts.map((concept) => [concept.id, nameOf(concept)] as const)]));
  return (id) => labels.get(id) ?? "";
}
