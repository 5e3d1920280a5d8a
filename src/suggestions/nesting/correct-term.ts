// Correcting a proposed tree before it is approved.
import { chunks } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import { jsonRows, ROWS_PER_STATEMENT } from "../../db/database.js";
import { requireCurrent } from "../../graph/concepts.js";
import { writeGraph, type Writer, type Written } from "../../graph/write.js";
import { itemOf, type StoredSuggestion, storedAbout } from "../decisions.js";
import type { ParentProposal } from "../kinds/parent.js";
import { LIVE_SUGGESTIONS } from "../live-suggestions.js";
import { NO_JOB } from "../measuring/confidences.js";
import { correctConfidences } from "../measuring/corrections.js";
import { identityOf, type Proposed } from "../proposal.js";
import { queueSuggestions } from "../queue.js";
import type { Caller } from "../services.js";
import { type NestedRow, suggestionsBelow } from "./terms-above.js";

/** With neither parent, the term goes to the top. */
export interface TermMove {
  id: string;
  parentId?: number;
  parentTermId?: string | null;
}

type Place = Pick<ParentProposal, "parentId" | "above">;
type WaitingTerm = StoredSuggestion & { proposal: ParentProposal };

/** Replaces a term's pending answers with one in another place. The terms that wait under it go along. */
export async function moveProposedTerm(caller: Caller, move: TermMove): Promise<Written<object>> {
  if (move.parentId && move.parentTermId)
    throw new Refusal("INVALID", "Give parentId or parentTermId, and not both.", ["parentTermId"]);
  const moved = proposedBy(caller, move.id, "id");
  const parent = move.parentTermId ? proposedBy(caller, move.parentTermId, "parentTermId") : undefined;

  return writeGraph(caller, moved.graphId, "SUGGEST", async (writer) => {
    const term = await waitingTerm(writer, moved, "id");
    if (move.parentId) await requireCurrent(writer, move.parentId, ["parentId"]);
    const place: Place = parent
      ? placeUnder(await waitingTerm(writer, parent, "parentTermId"), term)
      : { parentId: move.parentId, above: undefined };
    await requeue(writer, term, place);
    await takeBranchAlong(writer, term.subject, place);
    await correctConfidences(writer);
    writer.summarise(`Moved the proposed term ${quoted(term.proposal.label)}`);
    return {};
  });
}

/** Gives another label to all of a term's pending answers. It stays the same term, so those under it stay there. */
export async function renameProposedTerm(
  caller: Caller,
  input: { id: string; label: string },
): Promise<Written<object>> {
  const label = cleanLabel(input.label);
  const renamed = proposedBy(caller, input.id, "id");
  return writeGraph(caller, renamed.graphId, "SUGGEST", async (writer) => {
    const { tx, graph } = writer;
    const { subject, proposal } = await waitingTerm(writer, renamed, "id");
    if (label === proposal.label) return {};
    const names = JSON.stringify({ label, listedAs: proposal.listedAs ?? proposal.label });
    await tx.$executeRaw`
      UPDATE suggestions SET proposal = proposal || ${names}::jsonb, folded = ${foldName(label)}
      WHERE graph_id = ${graph.id} AND subject = ${subject} AND status = 'PENDING'`;
    await rewriteBelow(writer, subject, ({ proposal: below }) => ({
      ...below,
      above: below.above.map((higher) => (higher.subject === subject ? { subject, label } : higher)),
    }));
    writer.summarise(`Renamed the proposed term ${quoted(proposal.label)} to ${quoted(label)}`);
    return {};
  });
}

function proposedBy({ suggestionIds }: Caller, id: string, field: string): Proposed {
  const proposed = suggestionIds.read(id);
  if (proposed instanceof Refusal) throw proposed.at(field);
  return proposed;
}

async function waitingTerm({ tx, graph }: Writer, proposed: Proposed, field: string): Promise<WaitingTerm> {
  const { proposal, graphId } = proposed;
  if (graphId !== graph.id) throw new Refusal("INVALID", "That term is of another graph.", [field]);
  if (proposal.kind !== "PARENT" || proposal.conceptId || proposal.isGroup)
    throw new Refusal("INVALID", "Only the new terms of a list can be corrected, or be a parent, before approval.", [
      field,
    ]);
  const item = itemOf(proposed);
  const stored = (await storedAbout(tx, graph.id, [item], LIVE_SUGGESTIONS)).get(item.fingerprint);
  if (stored?.status !== "PENDING")
    throw new Refusal("STALE", `${quoted(proposal.label)} no longer waits for a decision in that place.`, [field]);
  return stored as WaitingTerm;
}

function placeUnder({ subject, proposal }: WaitingTerm, term: WaitingTerm): Place {
  const above = [{ subject, label: proposal.label }, ...(proposal.above ?? [])];
  if (above.some((higher) => higher.subject === term.subject)) {
    const message = `${quoted(term.proposal.label)} cannot go under ${quoted(proposal.label)}, which is in its own branch.`;
    throw new Refusal("CYCLE", message, ["parentTermId"]);
  }
  return { parentId: proposal.parentId, above };
}

async function requeue(writer: Writer, term: WaitingTerm, place: Place): Promise<void> {
  const { tx, graph } = writer;
  const proposal = { ...term.proposal, ...place, adoptIds: undefined, chosenByReviewer: true };
  // An earlier rejection of that very place would keep it out of the queue.
  await tx.suggestion.deleteMany({
    where: { graphId: graph.id, fingerprint: identityOf(proposal).fingerprint, status: "REJECTED" },
  });
  const suggestion = { graphId: graph.id, modelId: null, proposal, confidence: 1, calibrated: false };
  await queueSuggestions(writer, term.jobId ?? NO_JOB, [suggestion]);
}

function takeBranchAlong(writer: Writer, movedSubject: string, { parentId, above: higher = [] }: Place): Promise<void> {
  return rewriteBelow(writer, movedSubject, ({ subject, proposal }) => {
    // A term that is now above it may have a lesser answer that is below it.
    if (higher.some((term) => term.subject === subject)) return proposal;
    const kept = proposal.above.slice(0, proposal.above.findIndex((term) => term.subject === movedSubject) + 1);
    return { ...proposal, parentId, above: [...kept, ...higher] };
  });
}

/** Rewrites what waits below a term. Each must keep its own parent, which is part of its identity. */
async function rewriteBelow(
  { tx, graph }: Writer,
  subject: string,
  rewritten: (row: NestedRow) => ParentProposal,
): Promise<void> {
  const rows = (await suggestionsBelow(tx, graph.id, [subject]))
    .filter(({ status }) => status === "PENDING")
    .map((row) => ({ id: row.id, proposal: rewritten(row) }));
  for (const batch of chunks(rows, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      UPDATE suggestions SET proposal = rewritten.proposal
      FROM (SELECT * FROM ${jsonRows(batch, "id int, proposal jsonb")}) AS rewritten WHERE suggestions.id = rewritten.id`;
  }
}
