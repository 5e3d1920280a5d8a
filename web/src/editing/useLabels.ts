import { useState } from "react";
import type { NamedFragment } from "../api/generated/graphql";

/** The label of each concept that has been in the list, since a draft can still hold one that has left it. */
export function useLabels(concepts: NamedFragment[]): (id: string) => string {
  const [labels, setLabels] = useState(new Map<string, string>());
  if (concepts.some(({ id, label }) => labels.get(id) !== label))
    setLabels(new Map([...labels, ...concepts.map(({ id, label }) => [id, label] as const)]));
  return (id) => labels.get(id) ?? "";
}
