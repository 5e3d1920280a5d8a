import { createHash } from "node:crypto";
import { unique } from "../common/collections.js";

/** In base64url characters: 132 bits. */
const DIGEST_LENGTH = 22;

/** Stored with each suggestion, so what goes into one must never change. */
export interface Identity {
  /** Shared by the proposals about one thing: a term to place, an entity, or a set. */
  subject: string;
  /** The same for the same proposal, whichever model made it, so that a decision outlives the model. */
  fingerprint: string;
  /** The name that it is about or proposes, as `foldName` gives it. */
  folded: string;
}

export function subjectsOf(identities: readonly Identity[]): string[] {
  return unique(identities.map(({ subject }) => subject));
}

export function digest(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("base64url").slice(0, DIGEST_LENGTH);
}
