// Having the language model draft what concepts lack.
import type { Command } from "commander";
import { type Client, present } from "./client.js";
import { idOfKey, idsOfKeys } from "./concept-keys.js";
import { wholeNumber } from "./flags.js";
import { type DraftKind, DraftSuggestionsDocument } from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

interface DraftFlags {
  definitions?: boolean;
  synonyms?: boolean;
  translate?: string[];
  children?: boolean;
  under?: string;
  maxRequests?: number;
}

export function declareDraftCommand(): void {
  program
    .command("draft <graph> [keys...]")
    .description("queue the language model's drafts of what these concepts, or all, lack")
    .option("--definitions", "for concepts that have none")
    .option("--synonyms", "for concepts that have none")
    .option("--translate <tags>", "labels in these languages, such as de,fr", (tags) => tags.split(","))
    .option("--children", "for thin branches, and for leaves that you name")
    .option("--under <key>", "only this concept and those below it")
    .option("--max-requests <count>", "the budget: each concept takes one request", wholeNumber)
    .action((graph: string, keys: string[], flags: DraftFlags, command: Command) => {
      if (draftsOf(flags).length === 0)
        command.error("error: give '--definitions', '--synonyms', '--translate <tags>' or '--children'");
      return run((client) => draft(client, graph, keys, flags));
    });
}

function draftsOf({ definitions, synonyms, translate, children }: DraftFlags): DraftKind[] {
  const given = { DEFINITIONS: definitions, SYNONYMS: synonyms, TRANSLATIONS: translate, CHILDREN: children };
  return (Object.keys(given) as DraftKind[]).filter((kind) => given[kind]);
}

async function draft(client: Client, graph: string, keys: string[], flags: DraftFlags): Promise<Result> {
  const { job } = await client.mutate(DraftSuggestionsDocument, {
    graph,
    drafts: draftsOf(flags),
    languages: flags.translate,
    subtreeId: await idOfKey(client, graph, flags.under),
    conceptIds: keys.length > 0 ? await idsOfKeys(client, graph, keys) : undefined,
    maxRequests: flags.maxRequests,
  });
  const queued = await followQueueing(client, "Drafting", present(job).id);
  return { json: queued, text: queuedLines(graph, queued, "draft").join("\n") };
}
