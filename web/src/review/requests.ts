// What a decision sends, once it is its turn in the line.
import { accepted, mutate } from "../api/actions";
import {
  ApproveDocument,
  type ApproveSuggestionsInput,
  type ProposedTermFragment,
  RejectDocument,
  type RejectSuggestionsInput,
  ReopenDocument,
} from "../api/generated/graphql";
import type { Adoption } from "../suggest/adoption";
import { counted } from "../ui/format";
import type { Decision } from "./line";

type Send = Decision["send"];

export function approval(input: ApproveSuggestionsInput): Send {
  return () => mutate(ApproveDocument, { input }).then(accepted);
}

/** For what the screen lists as pending. It is refused if a colleague has decided otherwise since. */
export function queuedApproval(input: ApproveSuggestionsInput): Send {
  return approval({ ...input, pendingOnly: true });
}

export function rejection(input: RejectSuggestionsInput): Send {
  return () => mutate(RejectDocument, { input }).then(accepted);
}

export function reopening(ids: string[]): Send {
  return () => mutate(ReopenDocument, { ids }).then(accepted);
}

/** A call takes one label. So each corrected term is a decision of its own, and all the others are one. */
export function approvalsOf(
  terms: readonly ProposedTermFragment[],
  correctionOf: (term: ProposedTermFragment) => string | undefined,
  adoption: Adoption,
): Decision[] {
  const batches = [...terms.filter(correctionOf).map((term) => [term]), terms.filter((term) => !correctionOf(term))];
  return batches
    .filter((batch) => batch.length > 0)
    .map((batch) => {
      const label = correctionOf(batch[0]);
      const what = batch.length === 1 ? `“${label ?? batch[0].label}”` : counted(batch.length, "term");
      const input = { ids: batch.map(({ id }) => id), label, adoptIds: batch.flatMap(adoption.tickedIds) };
      return { words: `approving ${what}`, send: queuedApproval(input) };
    });
}
