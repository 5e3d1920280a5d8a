import { createHash } from "node:crypto";
import { foldName, type TextSpan } from "../common/names.js";

/** Put a term, or the concept `conceptId`, under a parent. */
export type ParentProposal = {
  kind: "PARENT";
  parentId: number;
  label: string;
  definition?: string;
  conceptId?: number;
  /** Makes it a move: the edge to this parent is removed. */
  replacesParentId?: number;
  /** Other spellings of a new term, from the same list. They are no part of its identity. */
  spellings?: string[];
  chosenByReviewer?: boolean;
};

/** The graph has a term already, as the concept `conceptId`: make it a synonym of that. */
export type SynonymProposal = {
  kind: "SYNONYM";
  label: string;
  definition?: string;
  conceptId: number;
  spellings?: string[];
};

/** A term does not belong in the graph. */
export type DismissalProposal = {
  kind: "DISMISSAL";
  label: string;
  definition?: string;
  spellings?: string[];
};

/** Make a span of an entity's description one of its concepts. Without `entityId`, that entity is not stored yet. */
export type ConceptProposal = {
  kind: "CONCEPT";
  name: string;
  descriptionHash: string;
  entityId?: number;
  span: TextSpan;
};

/** Add a name to a set: the concept `conceptId`, or the one that some seeds began. Without `entityId`, it was mined. */
export type MemberProposal = {
  kind: "MEMBER";
  name: string;
  entityId?: number;
  conceptId?: number;
  seedsHash?: string;
  className?: string;
};

export type Proposal = ParentProposal | SynonymProposal | DismissalProposal | ConceptProposal | MemberProposal;

/** A proposal, and where it came from: all that a suggestion's id carries. */
export interface Proposed<P extends Proposal = Proposal> {
  graphId: number;
  modelId: number | null;
  proposal: P;
}

export interface Suggestion<P extends Proposal = Proposal> extends Proposed<P> {
  confidence: number;
  /** True when `confidence` is the probability that approving is right. */
  calibrated?: boolean;
}

export function digest(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("base64url").slice(0, 22);
}

export interface Identity {
  /** Shared by the proposals about one thing: a term to place, an entity, or a set. */
  subject: string;
  /** The same for the same proposal, whichever model made it, so that a decision outlives the model. */
  fingerprint: string;
  folded: string;
}

export function identityOf(proposal: Proposal): Identity {
  const identity = (about: unknown, text: string, choice?: unknown): Identity => {
    const isTerm = proposal.kind === "SYNONYM" || proposal.kind === "DISMISSAL";
    const [subject, folded] = [digest(isTerm ? "PARENT" : proposal.kind, about), foldName(text)];
    return { subject, folded, fingerprint: digest(subject, choice ?? folded) };
  };
  switch (proposal.kind) {
    case "PARENT":
      return identity(proposal.conceptId ?? [proposal.label, proposal.definition], proposal.label, proposal.parentId);
    case "SYNONYM":
      return identity([proposal.label, proposal.definition], proposal.label, ["SYNONYM", proposal.conceptId]);
    case "DISMISSAL":
      return identity([proposal.label, proposal.definition], proposal.label, ["DISMISSAL"]);
    case "CONCEPT":
      return identity(proposal.entityId ?? [proposal.name, proposal.descriptionHash], proposal.span.text);
    case "MEMBER":
      return identity(proposal.conceptId ?? proposal.seedsHash, proposal.name, proposal.name);
  }
}
