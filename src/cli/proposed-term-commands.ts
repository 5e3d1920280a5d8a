// Correcting a proposed tree before it is approved.
import { type Command, Option } from "commander";
import { quoted, Refusal } from "../common/refusal.js";
import { type Client } from "./client.js";
import { idOfKey } from "./concept-keys.js";
import { MoveProposedTermDocument, RenameProposedTermDocument, WaitingTermsDocument } from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";

interface MoveFlags {
  under?: string;
  underTerm?: string;
  top?: boolean;
  job?: string;
}

type Term = { id: string; label: string };

export function declareProposedTermCommands(): void {
  program
    .command("move-term <graph> <term>")
    .description("move a term that awaits approval, with the terms under it")
    .addOption(new Option("--under <key>", "under this concept").conflicts(["underTerm", "top"]))
    .addOption(new Option("--under-term <term>", "under another term that awaits approval").conflicts("top"))
    .option("--top", "to the top of the taxonomy")
    .option("--job <id>", "only among the terms that one job queued")
    .action((graph: string, term: string, flags: MoveFlags, command: Command) => {
      if (!flags.under && !flags.underTerm && !flags.top)
        command.error("error: give '--under <key>', '--under-term <term>' or '--top'");
      return run((client) => moveTerm(client, graph, term, flags));
    });

  program
    .command("rename-term <graph> <term> <label>")
    .description("give another label to a term that awaits approval")
    .option("--job <id>", "only among the terms that one job queued")
    .action((graph: string, term: string, label: string, { job }: { job?: string }) =>
      run(async (client) => {
        const id = idOfTerm(await waitingTerms(client, graph, job), term);
        return resultOf((await client.mutate(RenameProposedTermDocument, { id, label })).change);
      }),
    );
}

function resultOf(change?: { summary: string; revision: number } | null): Result {
  const text = change ? `${change.summary}. That is revision ${change.revision}.` : "Nothing changed.";
  return { json: { change }, text };
}

async function moveTerm(client: Client, graph: string, label: string, flags: MoveFlags): Promise<Result> {
  const terms = await waitingTerms(client, graph, flags.job);
  const { change } = await client.mutate(MoveProposedTermDocument, {
    id: idOfTerm(terms, label),
    parentId: await idOfKey(client, graph, flags.under),
    parentTermId: flags.underTerm && idOfTerm(terms, flags.underTerm),
  });
  return resultOf(change);
}

async function waitingTerms(client: Client, graph: string, job?: string, after?: string | null): Promise<Term[]> {
  const { nodes, pageInfo } = (await client.readGraph(WaitingTermsDocument, { graph, job, after })).reviewQueue;
  const later = pageInfo.hasNextPage ? await waitingTerms(client, graph, job, pageInfo.endCursor) : [];
  return [...nodes.filter((node) => "label" in node), ...later];
}

function idOfTerm(terms: readonly Term[], label: string): string {
  const named = terms.filter((term) => term.label === label);
  if (named.length === 0) throw new Refusal("NOT_FOUND", `No new term ${quoted(label)} awaits approval.`);
  if (named.length > 1)
    throw new Refusal("INVALID", `Several terms are called ${quoted(label)}. Give --job, or use the console.`);
  return named[0].id;
}
