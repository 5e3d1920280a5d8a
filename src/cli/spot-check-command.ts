// Drawing a random sample of the queue, and deciding it one question at a time.
import { createInterface } from "node:readline";
import { counted } from "../common/text.js";
import type { Client, Mutation, Refusable } from "./client.js";
import { confidence, wholeNumber } from "./flags.js";
import {
  ApproveSuggestionsDocument,
  type DrawnFragment,
  RejectSuggestionsDocument,
  SampleDocument,
  StartSpotCheckDocument,
} from "./generated/graphql.js";
import { printable, type Result, table } from "./output.js";
import { run } from "./program.js";
import { filterOf, previewLines, previewOf, queueCommand, type QueueFlags } from "./review-commands.js";
import { wordsOf } from "./suggestion-kinds.js";

const REPLIES = "Answer y (approve), n (reject), s (skip) or q (stop for now).";
const MUTATIONS = new Map<string, Mutation<Refusable, { ids: string[] }>>([
  ["y", ApproveSuggestionsDocument],
  ["n", RejectSuggestionsDocument],
]);

interface CheckFlags extends QueueFlags {
  size?: number;
  list?: boolean;
}

export function declareSpotCheckCommand(): void {
  queueCommand("check <graph>")
    .description("decide a random sample of the queue, to measure how much of the rest is right")
    .option("--above <confidence>", "draw only from those with at least this confidence", confidence)
    .option("--size <count>", "draw this many more (default: go on with the sample, or else draw 30)", wholeNumber)
    .option("--list", "print the sample, and ask nothing")
    .action((graph: string, flags: CheckFlags) => run((client) => check(client, graph, flags)));
}

async function check(client: Client, graph: string, flags: CheckFlags): Promise<Result> {
  if (flags.size !== undefined || (await waitingSample(client, graph, flags)).length === 0)
    await client.mutate(StartSpotCheckDocument, { graph, filter: filterOf(flags), size: flags.size });
  const sample = await waitingSample(client, graph, flags);
  if (flags.list) {
    const rows = sample.map(wordsOf).map(({ subject, answer }) => [subject, answer]);
    return { json: { suggestions: sample }, text: table(["about", "answer"], rows) };
  }
  await askAbout(client, sample);
  const preview = await previewOf(client, graph, flags);
  return { json: preview, text: previewLines(preview, flags).join("\n") };
}

/** Whatever their confidences have become since they were drawn, and whether or not a rival has overtaken them. */
async function waitingSample(client: Client, graph: string, flags: QueueFlags): Promise<DrawnFragment[]> {
  const filter = { ...filterOf({ ...flags, above: 0 }), bestOnly: false, inSpotCheck: true };
  return (await client.readGraph(SampleDocument, { graph, filter })).reviewQueue.nodes;
}

/** Each reply is sent at once, so stopping loses nothing. The questions go to standard error, which leaves the result alone. */
async function askAbout(client: Client, sample: readonly DrawnFragment[]): Promise<void> {
  const input = createInterface({ input: process.stdin, signal: client.interrupted });
  const lines = input[Symbol.asyncIterator]();
  async function replyTo(question: string): Promise<string> {
    for (;;) {
      process.stderr.write(`${printable(question)} [y/n/s/q] `);
      const line = await lines.next();
      const reply = line.done ? "q" : line.value.trim().toLowerCase();
      if (/^(y|yes|n|no|s|q)$/.test(reply)) return reply[0];
      console.error(REPLIES);
    }
  }

  console.error(`${counted(sample.length, "suggestion")} to check. ${REPLIES}`);
  try {
    for (const [index, drawn] of sample.entries()) {
      const { subject, answer } = wordsOf(drawn);
      const reply = await replyTo(`${index + 1}/${sample.length} ${subject}: ${answer}?`);
      if (reply === "q") break;
      const mutation = MUTATIONS.get(reply);
      if (!mutation) continue;
      const { userErrors } = await client.mutateInPart(mutation, { ids: [drawn.id] });
      for (const { message } of userErrors) console.error(printable(`Not decided: ${message}`));
    }
  } finally {
    input.close();
    console.error();
  }
}
