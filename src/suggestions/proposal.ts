import { createHash } from "node:crypto";

/** Put a term, or the concept `conceptId`, under a parent. */
export type ParentProposal = {
  kind: "PARENT";
  parentId: number;
  label: string;
  definition?: string;
  conceptId?: number;
};

export type Proposal = ParentProposal;

/** A proposal, and where it came from: all that a suggestion's id carries. */
export interface Proposed<P extends Proposal = Proposal> {
  graphId: number;
  modelId: number | null;
  proposal: P;
}

export interface Suggestion<P extends Proposal = Proposal> extends Proposed<P> {
  confidence: number;
}

export function digest(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("base64url").slice(0, 22);
}

/** Alternatives have the same subject: the term to place. */
export function subjectOf(proposal: Proposal): string {
  return digest(proposal.kind, proposal.conceptId ?? [proposal.label, proposal.definition]);
}

/** The same for the same proposal, whichever model made it, so that a decision outlives the model. */
export function fingerprintOf(proposal: Proposal): string {
  return digest(subjectOf(proposal), proposal.parentId);
}
