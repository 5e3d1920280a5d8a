// Finding the terms that the documents use and the taxonomy lacks.
import { type Client, present } from "./client.js";
import { maxRequestsOption, wholeNumber } from "./flags.js";
import { DiscoverTermsDocument, type DiscoverTermsInput } from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

export function declareDiscoverCommand(): void {
  program
    .command("discover <graph>")
    .description("queue the terms that the documents use and the taxonomy lacks")
    .option("--limit <count>", "how many terms, up to 2,000 (default: 200)", wholeNumber)
    .addOption(maxRequestsOption())
    .action((graph: string, flags: object) => run((client) => discover(client, { graph, ...flags })));
}

export async function discover(client: Client, input: DiscoverTermsInput): Promise<Result> {
  const { job } = await client.mutate(DiscoverTermsDocument, input);
  const queued = await followQueueing(client, "Discovering terms", present(job).id);
  return { json: queued, text: queuedLines(input.graph, queued, "suggestion").join("\n") };
}
