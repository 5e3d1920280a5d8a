// What a bulk approval takes, and what can be promised of that.
import { groupBy, mean, unique } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange } from "../common/text.js";
import { type Queryable, SUGGESTION_KINDS, type SuggestionKind } from "../db/database.js";
import { leastPrecisions, samplesById } from "../ml/probability/precision-bound.js";
import { spotChecksOn, verdictsWithin } from "./measuring/spot-checks.js";
import { type Candidate, candidatesOf, type QueueFilter } from "./queue.js";

export interface BulkChoice {
  filter: QueueFilter;
  /** Of what the filter selects, only as many of the surest as keep `leastPrecision` at this or above. */
  precision?: number | null;
}

interface Tally {
  count: number;
  /** Null unless every confidence is a probability, since the mean of other scores promises nothing. */
  expectedPrecision: number | null;
}

export interface ApprovalPreview extends Tally {
  byKind: (Tally & { kind: SuggestionKind })[];
  leastPrecision: number | null;
  checked: number;
  undecided: number;
  unsampled: number;
  leftOut: { moves: number; scores: number };
  /** The rows, surest first. */
  ids: number[];
}

export async function previewApproval(
  db: Queryable,
  graphId: number,
  { filter, precision }: BulkChoice,
): Promise<ApprovalPreview> {
  if (precision != null) checkedRange(precision, "precision", 0, 1);
  else if (filter.minConfidence == null)
    throw new Refusal("INVALID", "Give a minConfidence to approve above, or a precision.", ["filter", "minConfidence"]);
  const candidates = await candidatesOf(db, graphId, filter);
  const sampleOf = samplesById(await spotChecksOn(db, graphId, candidates));
  const { selected, leftOut } = askedFor(candidates, filter, (id) => sampleOf.has(id));
  const checks = unique(selected.flatMap(({ id }) => sampleOf.get(id) ?? []));
  const verdicts = await verdictsWithin(db, checks);
  const drawn = unique(checks.flatMap((check) => check.drawn));
  const checked = drawn.filter((id) => verdicts.has(id)).length;

  // An answer that no sample speaks for counts as wrong, so it could only stand in the way of a precision.
  const eligible = precision == null ? selected : selected.filter(({ id }) => sampleOf.has(id));
  const eligibleIds = eligible.map(({ id }) => id);
  const bounds = checked > 0 ? leastPrecisions(eligibleIds, sampleOf, verdicts) : [];
  const count = precision == null ? eligible.length : bounds.findLastIndex((bound) => bound >= precision) + 1;
  const taken = eligible.slice(0, count);

  const isProbability = (row: Candidate): boolean => row.calibrated || (row.isRecalibrated && checked > 0);
  const expectedOf = (rows: readonly Candidate[]): number | null =>
    rows.length > 0 && rows.every(isProbability) ? mean(rows.map(({ confidence }) => confidence)) : null;
  const expected = expectedOf(taken);
  const leastPrecision = checked > 0 && count > 0 ? bounds[count - 1] : null;
  const byKind = groupBy(taken, ({ kind }) => kind);
  return {
    count,
    expectedPrecision: expected === null ? null : Math.max(expected, leastPrecision ?? 0),
    byKind: SUGGESTION_KINDS.flatMap((kind) => {
      const rows = byKind.get(kind);
      return rows ? { kind, count: rows.length, expectedPrecision: expectedOf(rows) } : [];
    }),
    leastPrecision,
    checked,
    undecided: drawn.length - checked,
    unsampled: taken.filter(({ id }) => !sampleOf.has(id)).length,
    leftOut,
    ids: eligibleIds.slice(0, count),
  };
}

/** A threshold alone is not meant for moves, which change what people built, or for scores, of which it promises nothing. */
function askedFor(
  candidates: Candidate[],
  { kind, jobId }: QueueFilter,
  isSampled: (id: number) => boolean,
): Pick<ApprovalPreview, "leftOut"> & { selected: Candidate[] } {
  if (kind || jobId) return { selected: candidates, leftOut: { moves: 0, scores: 0 } };
  const others = candidates.filter(({ isMove }) => !isMove);
  const selected = others.filter(
    ({ id, calibrated, isRecalibrated }) => calibrated || (isRecalibrated && isSampled(id)),
  );
  return { selected, leftOut: { moves: candidates.length - others.length, scores: others.length - selected.length } };
}
