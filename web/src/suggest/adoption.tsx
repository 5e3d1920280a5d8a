// A new concept may take over some of its parent's children. They are all ticked until the reviewer says otherwise.
import { type ReactNode, useState } from "react";
import type { NamedFragment } from "../api/generated/graphql";

/** A suggestion, with the children that its new concept would take over. */
interface Adopter {
  id: string;
  adopts?: NamedFragment[];
}

export interface Adoption {
  tickedIds: (suggestion: Adopter) => string[];
  toggle: (suggestion: Adopter, childId: string) => void;
}

export function useAdoption(): Adoption {
  const [unticked, setUnticked] = useState<Partial<Record<string, boolean>>>({});
  const keyOf = ({ id }: Adopter, childId: string): string => `${id} ${childId}`;
  return {
    tickedIds: (suggestion) =>
      (suggestion.adopts ?? []).map(({ id }) => id).filter((id) => !unticked[keyOf(suggestion, id)]),
    toggle: (suggestion, childId) =>
      setUnticked({ ...unticked, [keyOf(suggestion, childId)]: !unticked[keyOf(suggestion, childId)] }),
  };
}

export function AdoptedChildren({ of: suggestion, adoption }: { of: Adopter; adoption: Adoption }): ReactNode {
  if (!suggestion.adopts?.length) return null;
  const ticked = adoption.tickedIds(suggestion);
  return (
    <ul aria-label="Concepts that move under it">
      {suggestion.adopts.map(({ id, label }) => (
        <li key={id}>
          <label className="check">
            <input type="checkbox" checked={ticked.includes(id)} onChange={() => adoption.toggle(suggestion, id)} />
            {label}
          </label>
        </li>
      ))}
    </ul>
  );
}
