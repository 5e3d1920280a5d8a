import type { Odds } from "../ml/parents/matcher/causes.js";
import type { Identity } from "./identity.js";
import { handlerOf, type Proposal } from "./kinds/registry.js";

export { digest, type Identity } from "./identity.js";
export type { ConceptProposal } from "./kinds/concept.js";
export type { DismissalProposal } from "./kinds/dismissal.js";
export type { FilingProposal } from "./kinds/filing.js";
export type { MappingProposal } from "./kinds/mapping.js";
export type { MemberProposal } from "./kinds/member.js";
export type { ParentProposal } from "./kinds/parent.js";
export type { Proposal } from "./kinds/registry.js";
export type { SynonymProposal } from "./kinds/synonym.js";
export type { TextProposal } from "./kinds/text.js";

/** A proposal, and where it came from: all that a suggestion's id carries. */
export interface Proposed<P extends Proposal = Proposal> {
  graphId: number;
  modelId: number | null;
  proposal: P;
}

export interface Suggestion<P extends Proposal = Proposal> extends Proposed<P> {
  confidence: number;
  /** True when `confidence` is the probability that approving is right. */
  calibrated?: boolean | null;
  /** For an answer about a term of a list: what its confidence is worked out from again, as decisions come in. */
  odds?: Odds | null;
  opinion?: Opinion | null;
}

/** Kept with a suggestion that a language model chose or wrote. */
export type Opinion = {
  model: string;
  reason?: string;
  /** The rest is for a choice, so that a decision on it shows how far that judge can be trusted. */
  judge?: string;
  work?: string;
  sureness?: string;
  /** The local model's probability for it. */
  local?: number;
};

export function identityOf(proposal: Proposal): Identity {
  return handlerOf(proposal).identity(proposal);
}

/** A proposal, and then the form that it had earlier, under which a decision on it may be stored. */
export function formsOf(proposal: Proposal): Proposal[] {
  const former = handlerOf(proposal).formerly?.(proposal);
  return former ? [proposal, former] : [proposal];
}
