import { quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Client, present } from "./client.js";
import {
  CheckLanguageModelDocument,
  CheckResultDocument,
  type JudgedWork,
  SetLanguageModelUseDocument,
  type TrialFragment,
} from "./generated/graphql.js";
import { usageText } from "./language-model-words.js";
import { type Result, table, wordsOfEnum } from "./output.js";
import { program, run } from "./program.js";

const WORK_TITLES: Record<JudgedWork, string> = {
  PLACE: "Placing terms",
  FILE: "Filing items",
  AUDIT: "Auditing edges",
  NEST: "Nesting terms",
};

export function declareLanguageModelCommands(): void {
  const llm = program.command("llm").description("check the language model, or turn it off or on for a graph");
  llm
    .command("check [graph]")
    .description("say whether it answers, and how well it does on the graph")
    .action((graph: string | undefined) => run((client) => check(client, graph)));
  llm
    .command("off <graph>")
    .description("send it nothing of the graph")
    .action((graph: string) => run((client) => setUse(client, graph, false)));
  llm
    .command("on <graph>")
    .description("let the graph use it again")
    .action((graph: string) => run((client) => setUse(client, graph, true)));
}

async function check(client: Client, graph: string | undefined): Promise<Result> {
  const { model, answers, cause, job } = await client.mutate(CheckLanguageModelDocument, { graph });
  const name = `The language model ${quoted(present(model))}`;
  if (!answers) throw new Refusal("MODEL_UNAVAILABLE", `${name} does not answer: ${present(cause)}.`);
  if (!job) return { json: { model, answers }, text: `${name} answers. To see how well it does, name a graph.` };
  const ended = await client.follow("Checking", "LanguageModelCheckJob", CheckResultDocument, { id: job.id });
  const { trials, warnings, languageModel } = ended;
  const parts = [`${name} answers.`, ...trials.map(trialText), ...warnings, usageText(present(languageModel))];
  return { json: { model, answers, trials, warnings, languageModel }, text: parts.join("\n\n") };
}

function trialText({ work, questions, answered, right, localRight, decisions, bySureness }: TrialFragment): string {
  const title = WORK_TITLES[work];
  if (questions + decisions === 0) return `${title}: the graph has nothing to try it on.`;
  const rows = bySureness.map((row) => [wordsOfEnum(row.sureness), row.count, row.right, row.weight.toFixed(2)]);
  return [
    `${title}: it answered ${answered} of ${counted(questions, "question")}. Of those it got ${right} right, and the local model ${localRight}.`,
    table(["sureness", "answers", "right", "weight"], rows),
    decisions > 0 && `The table also counts ${counted(decisions, "decision")} on its earlier answers.`,
    bySureness.every(({ weight }) => weight === 0) && "It has earned no weight, so it is not asked for this work.",
  ]
    .filter((line) => line !== false)
    .join("\n");
}

async function setUse(client: Client, graph: string, isEnabled: boolean): Promise<Result> {
  await client.mutate(SetLanguageModelUseDocument, { graph, isEnabled });
  const text = isEnabled
    ? `${quoted(graph)} uses the language model, where one is set.`
    : `Nothing of ${quoted(graph)} is sent to the language model.`;
  return { json: { isEnabled }, text };
}
