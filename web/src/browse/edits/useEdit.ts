import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { type ConceptDetailsFragment, ConceptPageDocument } from "../../api/generated/graphql";

/** An edit of a concept, from the moment that its dialog opens. */
export interface Edit {
  /** The concept as it was then. */
  opened: ConceptDetailsFragment;
  /** The concept as it is now. If it has been deleted, as it last was. */
  concept: ConceptDetailsFragment;
  /** Set once someone has taken the concept out of use, after which the edit cannot be made. */
  fate?: "deleted" | "deprecated";
  /** Holds `concept` still while the edit is saved, or the edit itself would show as someone else's. */
  setSaving: (isSaving: boolean) => void;
  close: () => void;
}

export function useEdit(opened: ConceptDetailsFragment, close: () => void): Edit {
  const node = useQuery(ConceptPageDocument, { variables: { id: opened.id } }).data?.node;
  const [isSaving, setSaving] = useState(false);
  const [seen, setSeen] = useState({ concept: opened, isDeleted: false });
  const { concept, isDeleted } = seen;
  if (!isSaving) {
    if (node === null && !isDeleted) setSeen({ concept, isDeleted: true });
    if (node?.__typename === "Concept" && (node !== concept || isDeleted)) setSeen({ concept: node, isDeleted: false });
  }
  let fate: Edit["fate"];
  if (isDeleted) fate = "deleted";
  else if (concept.deprecated && !opened.deprecated) fate = "deprecated";
  return { opened, concept, fate, setSaving, close };
}
