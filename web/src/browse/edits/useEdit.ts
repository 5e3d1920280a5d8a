import { useQuery } from "@apollo/client/react";
import { type ConceptDetailsFragment, ConceptPageDocument } from "../../api/generated/graphql";
import { type Seen, useSeen } from "../../editing/useSeen";

/** An edit of a concept, from the moment that its dialog opens. */
export interface Edit {
  /** The concept as it was then. */
  opened: ConceptDetailsFragment;
  /** The concept as it is now. If it has been deleted, as it last was. */
  concept: ConceptDetailsFragment;
  /** Set once someone has taken the concept out of use, after which the edit cannot be made. */
  fate?: "deleted" | "deprecated";
  save: Seen<ConceptDetailsFragment>["save"];
  close: () => void;
}

export function useEdit(opened: ConceptDetailsFragment, close: () => void): Edit {
  const node = useQuery(ConceptPageDocument, { variables: { id: opened.id } }).data?.node;
  const {
    current: concept,
    isDeleted,
    save,
  } = useSeen(opened, node && (node.__typename === "Concept" ? node : undefined));
  let fate: Edit["fate"];
  if (isDeleted) fate = "deleted";
  else if (concept.deprecated && !opened.deprecated) fate = "deprecated";
  return { opened, concept, fate, save, close };
}
