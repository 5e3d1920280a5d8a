// What the three answers for a term share: a parent, a synonym and a dismissal.
import { foldName } from "../../common/names.js";
import { digest, type Identity } from "../identity.js";
import type { Amendments } from "./handler.js";
import type { ParentProposal } from "./parent.js";

export type ListedTerm = {
  label: string;
  definition?: string;
  /** Other spellings of it, from the same list. They are no part of its identity. */
  spellings?: string[];
};

/**
 * All answers for a term have one subject, so that they compete. `answer` tells them apart. A concept or a group passes
 * `about`, which then makes the subject in place of the label and definition.
 */
export function answerIdentity(
  { label, definition }: ListedTerm,
  answer: unknown,
  about: unknown = [label, definition],
): Identity {
  // Stored subjects were made with "PARENT", whatever the answer's kind is now.
  const subject = digest("PARENT", about);
  return { subject, fingerprint: digest(subject, answer), folded: foldName(label) };
}

/** A reviewer who names a parent says that the term is new after all. */
export function asNewTerm(
  { label, definition, spellings }: ListedTerm,
  { parentId }: Amendments,
): ParentProposal | undefined {
  return parentId ? { kind: "PARENT", label, definition, spellings, parentId, chosenByReviewer: true } : undefined;
}
