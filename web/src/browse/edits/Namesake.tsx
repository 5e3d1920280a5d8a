import { skipToken, useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { isSameName } from "../../../../src/common/same-name";
import { type NamedFragment, NamesakesDocument } from "../../api/generated/graphql";
import { MAX_SEARCH_LENGTH } from "../../api/limits";
import { useGraphKey } from "../../api/routes";
import { useHoldSubmit } from "../../ui/forms";
import { useSettled } from "../../ui/useSettled";

interface NamesakeProps {
  label: string;
  /** Absent for a root. */
  parent?: NamedFragment;
  /** The key of the concept being added, which exists already after a lost answer. */
  ownKey: string;
}

/** Warns if a sibling goes by the name, whatever its case and accents. The form then needs a tick to go ahead. */
export function Namesake({ label, parent, ownKey }: NamesakeProps): ReactNode {
  const graph = useGraphKey();
  const name = label.trim().replaceAll(/\s+/g, " ");
  const text = useSettled(name);
  const isSearchable = text.length > 0 && text.length <= MAX_SEARCH_LENGTH;
  const { data, error } = useQuery(
    NamesakesDocument,
    isSearchable ? { variables: { graph, text, subtreeId: parent?.id }, fetchPolicy: "no-cache" } : skipToken,
  );
  // It is only a warning, so a failed search holds nothing up.
  const isSearching = isSearchable && !data && !error;
  useHoldSubmit(text !== name || isSearching);

  const isTheName = (other = ""): boolean => isSameName(other, name);
  const sibling = data?.graph?.search.edges.find(({ match, node }) => {
    const parents = node.parents.nodes.filter(({ deprecated }) => !deprecated);
    const isSibling = parent ? parents.some(({ id }) => id === parent.id) : parents.length === 0;
    return isSibling && node.key !== ownKey && (isTheName(node.label) || isTheName(match?.value));
  })?.node;
  if (!name || !sibling) return null;
  return (
    <div className="notice">
      <p role="alert">
        {parent ? `“${parent.label}” already has the child` : "There is already the root"} “{sibling.label}”
        {isTheName(sibling.label) ? "." : `, which is also called “${name}”.`}
      </p>
      <label className="check">
        <input type="checkbox" required />
        Add another all the same
      </label>
    </div>
  );
}
