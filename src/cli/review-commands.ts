// Filling the review queue, reading it, and approving from it.
import { type Command, Option } from "commander";
import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Client, present } from "./client.js";
import { confidence, enumValueOf, limitOption, maxRequestsOption, wholeNumber } from "./flags.js";
import {
  type ApprovalPreviewFragment,
  ApproveAboveDocument,
  AuditEdgesDocument,
  type AuditEdgesInput,
  PreviewApprovalDocument,
  type QueueFilter,
  QueueingResultDocument,
  ReviewQueueDocument,
  type SuggestionKind,
  type UsageFragment,
} from "./generated/graphql.js";
import { usageText, withOpinion } from "./language-model-words.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { SUGGESTION_KINDS, usageLines, wordsOf } from "./suggestion-kinds.js";

const UNKNOWN_PRECISION =
  "The expected precision is unknown: some of these confidences only rank the suggestions, and are not probabilities.";
const OWN_ESTIMATE = "The expected precision is the model's own estimate.";
const HOW_TO_MEASURE = "To measure it, decide a sample with `taxograft check`.";

export interface QueueFlags {
  above?: number;
  kind?: string;
  job?: string;
  precision?: number;
}

interface ReviewFlags extends QueueFlags {
  limit: number;
}

interface ApproveFlags extends QueueFlags {
  dryRun?: boolean;
  expect?: number;
  adopt?: boolean;
}

type Tally = Pick<ApprovalPreviewFragment, "count" | "expectedPrecision">;

interface Queued {
  suggestionJobId: string;
  suggestionCount: number;
  warnings: string[];
  languageModel?: UsageFragment;
}

export function declareReviewCommands(): void {
  queueCommand("review <graph>")
    .description("list what waits for a decision, with the surest answer for each term")
    .option("--above <confidence>", "only those with at least this confidence", confidence)
    .addOption(limitOption())
    .action((graph: string, flags: ReviewFlags) => run((client) => review(client, graph, flags)));

  queueCommand("approve <graph>")
    .description("approve the suggestions that are sure enough, as one change")
    .option("--above <confidence>", "the least confidence to approve, from 0 to 1", confidence)
    .option("--precision <share>", "as many as a spot check shows to be at least this precise", confidence)
    .option("--adopt", "also move the children that the new concepts take over")
    .option("--dry-run", "count them, and approve nothing")
    .option("--expect <count>", "a dry run's count: approve nothing if it has changed", wholeNumber)
    .action((graph: string, flags: ApproveFlags, command: Command) => {
      if (flags.above === undefined && flags.precision === undefined)
        command.error("error: give '--above <confidence>' or '--precision <share>'");
      return run((client) => approve(client, graph, flags));
    });

  program
    .command("audit <graph>")
    .description("queue a move for each concept that looks misplaced")
    .addOption(maxRequestsOption())
    .action((graph: string, flags: object) => run((client) => audit(client, { graph, ...flags })));
}

/** A command on the review queue, with the filters that all of them have. */
export function queueCommand(usage: string): Command {
  const kinds = Object.values(SUGGESTION_KINDS).map(({ flag }) => flag);
  return program
    .command(usage)
    .addOption(new Option("--kind <kind>", "only suggestions of this kind").choices(kinds))
    .option("--job <id>", "only those that one job queued");
}

export function filterOf({ above = 0, kind, job }: QueueFlags): QueueFilter {
  return { minConfidence: above, kind: enumValueOf(SUGGESTION_KINDS, kind), jobId: job, bestOnly: true };
}

export async function previewOf(client: Client, graph: string, flags: QueueFlags): Promise<ApprovalPreviewFragment> {
  const variables = { graph, filter: filterOf(flags), precision: flags.precision };
  return (await client.readGraph(PreviewApprovalDocument, variables)).approvalPreview;
}

export async function followQueueing(client: Client, title: string, jobId: string): Promise<Queued> {
  const job = await client.follow(title, "SuggestionJob", QueueingResultDocument, { id: jobId });
  return {
    suggestionJobId: jobId,
    suggestionCount: present(job.suggestionCount),
    warnings: job.warnings,
    languageModel: job.languageModel ?? undefined,
  };
}

export function queuedLines(
  graph: string,
  { suggestionJobId, suggestionCount, warnings, languageModel }: Queued,
  noun: string,
): string[] {
  const usage = languageModel ? [usageText(languageModel)] : [];
  const lines = [...warnings, ...usage, `Queued ${counted(suggestionCount, noun)} for review.`];
  if (suggestionCount > 0) lines.push(`To see them: taxograft review ${graph} --job ${suggestionJobId}`);
  return lines;
}

/** Waits for a list of terms to be placed, and counts the terms by their surest answers. */
export async function followPlacement(
  client: Client,
  graph: string,
  jobId: string,
): Promise<Result & { json: object }> {
  const queued = await followQueueing(client, "Placing", jobId);
  const { byKind } = await previewOf(client, graph, { job: jobId });
  const countOf = (wanted: SuggestionKind): number => byKind.find(({ kind }) => kind === wanted)?.count ?? 0;
  const terms = { new: countOf("PARENT"), alreadyThere: countOf("SYNONYM"), notOurs: countOf("DISMISSAL") };
  const summary = `By each term's surest answer: ${terms.new} new, ${terms.alreadyThere} already there, ${terms.notOurs} not ours.`;
  const { warnings: placementWarnings, ...job } = queued;
  return {
    json: { ...job, placementWarnings, terms },
    text: [summary, ...queuedLines(graph, queued, "suggestion")].join("\n"),
  };
}

async function audit(client: Client, input: AuditEdgesInput): Promise<Result> {
  const { job } = await client.mutate(AuditEdgesDocument, input);
  const queued = await followQueueing(client, "Auditing", present(job).id);
  return { json: queued, text: queuedLines(input.graph, queued, "move").join("\n") };
}

async function review(client: Client, graph: string, flags: ReviewFlags): Promise<Result> {
  const variables = { graph, filter: filterOf(flags), limit: flags.limit };
  const { reviewQueue: queue } = await client.readGraph(ReviewQueueDocument, variables);
  if (queue.totalCount === 0) return { json: queue, text: "There is nothing to review." };
  const rows = queue.suggestions.map((suggestion) => {
    const { subject, answer } = wordsOf(suggestion);
    return [
      suggestion.confidence,
      subject,
      [withOpinion(answer, suggestion.opinion), ...usageLines(suggestion)].join("\n"),
    ];
  });
  const footer = `Showing ${rows.length} of ${counted(queue.totalCount, "suggestion")}, surest first.`;
  return { json: queue, text: `${table(["confidence", "about", "answer"], rows)}\n${footer}` };
}

/** Approves what it has just previewed, or nothing if the queue changes in between. */
export async function approve(client: Client, graph: string, flags: ApproveFlags): Promise<Result> {
  const preview = await previewOf(client, graph, flags);
  const lines = previewLines(preview, flags);
  if (flags.dryRun) {
    lines.push(`Dry run: ${counted(preview.count, "suggestion")} would be approved.`);
    return { json: preview, text: lines.join("\n") };
  }

  const { precision, adopt } = flags;
  const input = { graph, filter: filterOf(flags), precision, expectedCount: flags.expect ?? preview.count, adopt };
  const { approvedCount, change, userErrors } = await client.mutateInPart(ApproveAboveDocument, input);
  if (approvedCount === null) throw new Refusal(userErrors[0].code, userErrors[0].message);
  const refusals = userErrors.map(({ message }) => message);
  const revision = change ? `, as revision ${change.revision}` : "";
  lines.push(...refusals.map((message) => `Not approved: ${message}`));
  lines.push(`Approved ${counted(approvedCount, "suggestion")}${revision}.`);
  return {
    json: { ...preview, approvedCount, change, refusals },
    text: lines.join("\n"),
    isRefused: refusals.length > 0,
  };
}

export function previewLines(preview: ApprovalPreviewFragment, flags: QueueFlags): string[] {
  const { moves, scores } = preview.leftOut;
  const leftOut = [
    moves > 0 && `${counted(moves, "move")} from an audit`,
    scores > 0 && `${counted(scores, "suggestion")} whose confidence is not a probability`,
  ].filter((part) => part !== false);
  if (leftOut.length === 0) return takenLines(preview, flags);
  const note = `Left out: ${leftOut.join(", and ")}. To include such, give --job or --kind.`;
  return preview.count === 0 && flags.precision === undefined ? [note] : [...takenLines(preview, flags), note];
}

function takenLines(preview: ApprovalPreviewFragment, { above = 0, precision }: QueueFlags): string[] {
  if (preview.count === 0 && precision === undefined)
    return [`No pending suggestion has a confidence of ${above} or more.`];
  if (preview.count === 0) {
    const basis = counted(preview.checked, "decision");
    return [
      `The ${basis} of spot checks cannot show a precision of ${precision}. Decide more with \`taxograft check\`.`,
    ];
  }
  const row = (name: string, { count, expectedPrecision }: Tally): (string | number)[] => [
    name,
    count,
    expectedPrecision?.toFixed(3) ?? "unknown",
  ];
  const rows = preview.byKind.map((tally) => row(SUGGESTION_KINDS[tally.kind].approval, tally));
  return [
    table(["suggestions", "count", "expected precision"], [...rows, row("all", preview)]),
    ...basisLines(preview),
  ];
}

/** What the preview's figures rest on. */
function basisLines({
  expectedPrecision,
  leastPrecision,
  checked,
  undecided,
  unsampled,
}: ApprovalPreviewFragment): string[] {
  if (leastPrecision === null) return [expectedPrecision === null ? UNKNOWN_PRECISION : OWN_ESTIMATE, HOW_TO_MEASURE];
  // Rounded down, since it is a promise.
  const least = (Math.floor(1000 * leastPrecision) / 1000).toFixed(3);
  return [
    `By a spot check of ${counted(checked, "decision")}, the precision is at least ${least}, with 95% confidence.`,
    undecided > 0 && `That counts as wrong ${counted(undecided, "drawn suggestion")} that nobody has decided.`,
    unsampled > 0 && `That counts as wrong ${counted(unsampled, "suggestion")} that no sample was drawn from.`,
    expectedPrecision === null && UNKNOWN_PRECISION,
  ].filter((line) => line !== false);
}
