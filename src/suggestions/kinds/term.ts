// What the three answers for a term share: a parent, a synonym and a dismissal.
import { foldName } from "../../common/names.js";
import type { Example } from "../../ml/terms/survey.js";
import { digest, type Identity } from "../identity.js";
import type { Amendments } from "./handler.js";
import type { ParentProposal } from "./parent.js";
import type { SynonymProposal } from "./synonym.js";

export type ListedTerm = {
  label: string;
  /** The label that the list gave it, once a reviewer has renamed it. That one stays its identity. */
  listedAs?: string;
  definition?: string;
  /** Other spellings of it, from the same list. They are no part of its identity. */
  spellings?: string[];
  /** The concepts that had it as a synonym when it was suggested, so that the reviewer has been told of them. */
  synonymOfIds?: number[];
  /** The concept of another graph that had no equivalent here. It is mapped to whatever the term becomes. */
  gapOf?: { graph: string; key: string };
  /** For a term that was found in the documents. It is no part of its identity. */
  usage?: TermUsage;
};

/** The example is a copy, so it outlives an edit of its document. A key stays the same in an archive, and an id does not. */
export type TermUsage = { count: number; documentCount: number; example: Example & { documentKey?: string } };

/**
 * All answers for a term have one subject, so that they compete. `answer` tells them apart. A concept or a group passes
 * `about`, which then makes the subject in place of the label and definition.
 */
export function answerIdentity(
  { label, listedAs, definition, gapOf }: ListedTerm,
  answer: unknown,
  about: unknown = gapOf ? ["GAP", gapOf.graph, gapOf.key] : [listedAs ?? label, definition],
): Identity {
  // Stored subjects were made with "PARENT", whatever the answer's kind is now.
  const subject = digest("PARENT", about);
  return { subject, fingerprint: digest(subject, answer), folded: foldName(label) };
}

/** The reviewer's own answer: the term is another name for a concept, or it is new and goes under a parent. */
export function overruled(
  { label, listedAs, definition, spellings, synonymOfIds, gapOf, usage }: ListedTerm,
  { parentId, sameAsId }: Amendments,
): ParentProposal | SynonymProposal | undefined {
  const term = { label, listedAs, definition, spellings, synonymOfIds, gapOf, usage };
  if (sameAsId) return { kind: "SYNONYM", ...term, conceptId: sameAsId };
  return parentId ? { kind: "PARENT", ...term, parentId, chosenByReviewer: true } : undefined;
}
