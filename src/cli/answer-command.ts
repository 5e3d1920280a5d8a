// Overruling the model's answers for one term.
import { isSameName } from "../common/same-name.js";
import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { idOfKey } from "./concept-keys.js";
import {
  ApproveSuggestionsDocument,
  QueuedTermsDocument,
  type QueuedTermsQueryVariables,
} from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";

interface AnswerFlags {
  sameAs?: string;
  under?: string;
  label?: string;
  job?: string;
}

export function declareAnswerCommand(): void {
  program
    .command("answer <graph> <term>")
    .description("give your own answer for a term that waits for review")
    .option("--same-as <key>", "it is another name for this concept")
    .option("--under <key>", "it is new, and goes under this concept")
    .option("--label <label>", "a correction of the term")
    .option("--job <id>", "the import that queued it, if several did")
    .action((graph: string, term: string, flags: AnswerFlags) => run((client) => answer(client, graph, term, flags)));
}

async function answer(client: Client, graph: string, term: string, flags: AnswerFlags): Promise<Result> {
  const { sameAs, under, label, job } = flags;
  if ((sameAs === undefined) === (under === undefined))
    throw new Refusal("INVALID", "Give either --same-as or --under, with the key of a concept.");
  const input = {
    sameAsId: await idOfKey(client, graph, sameAs),
    parentId: await idOfKey(client, graph, under),
    ids: [await suggestionAbout(client, graph, term, job)],
    label,
  };
  const { change } = await client.mutate(ApproveSuggestionsDocument, input);
  const claim = sameAs ? `is another name for ${sameAs}` : `is under ${under}`;
  return {
    json: { change },
    text: `${quoted(label ?? term)} ${claim}${change ? `, as revision ${change.revision}` : ""}.`,
  };
}

/** The id of the term's surest pending answer. A term that is written just so comes before one in another case. */
async function suggestionAbout(client: Client, graph: string, term: string, jobId?: string): Promise<string> {
  const namesakes: { id: string; label: string }[] = [];
  let after: string | null = null;
  do {
    const variables: QueuedTermsQueryVariables = { graph, filter: { jobId, bestOnly: true }, after };
    const { reviewQueue } = await client.readGraph(QueuedTermsDocument, variables);
    const terms = reviewQueue.nodes.filter((suggestion) => "label" in suggestion);
    namesakes.push(...terms.filter(({ label }) => isSameName(label, term)));
    after = reviewQueue.pageInfo.hasNextPage ? reviewQueue.pageInfo.endCursor : null;
  } while (after);
  const exact = namesakes.filter(({ label }) => label === term);
  const found = exact.length > 0 ? exact : namesakes;
  if (found.length === 0) throw new Refusal("NOT_FOUND", `No term ${quoted(term)} waits for review.`);
  if (found.length === 1) return found[0].id;
  const advice = "Choose one with --job, or decide on them in the console";
  throw new Refusal("INVALID", `${found.length} terms called ${quoted(term)} wait for review. ${advice}.`);
}
