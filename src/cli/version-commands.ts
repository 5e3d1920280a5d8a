import { Option } from "commander";
import { quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Client } from "./client.js";
import { DeleteModelDocument, type VersionFragment, VersionsDocument } from "./generated/graphql.js";
import { MODEL_KINDS } from "./model-commands.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

type KindFlag = keyof typeof MODEL_KINDS;

export function declareVersionCommands(): void {
  const models = program.command("models").description("manage the versions of trained models");
  models
    .command("list <graph>")
    .description("list the versions, newest first")
    .action((graph: string) => run((client) => listVersions(client, graph)));
  models
    .command("delete <graph> <versions...>")
    .description("delete versions that are not in use, which cannot be undone")
    .addOption(new Option("--kind <kind>", "of the model").choices(Object.keys(MODEL_KINDS)).default("parents"))
    .action((graph: string, versions: string[], flags: { kind: KindFlag }) =>
      run((client) => deleteVersions(client, graph, versions, flags)),
    );
}

async function versionsOf(client: Client, graph: string, kind?: KindFlag): Promise<VersionFragment[]> {
  const answer = await client.readGraph(VersionsDocument, { graph, kind: kind && MODEL_KINDS[kind] });
  return answer.models.nodes;
}

async function listVersions(client: Client, graph: string): Promise<Result> {
  const versions = await versionsOf(client, graph);
  const rows = versions.map(({ kind, version, language, createdAt, active, chosen, outdated }) => [
    Object.entries(MODEL_KINDS).find(([, name]) => name === kind)?.[0],
    version,
    language,
    createdAt,
    [active && "in use", chosen && "chosen", outdated && "outdated"].filter(Boolean).join(", "),
  ]);
  return { json: versions, text: table(["kind", "version", "language", "trained", "status"], rows) };
}

/** Deletes none unless all of the versions exist and are out of use. */
async function deleteVersions(
  client: Client,
  graph: string,
  numbers: string[],
  { kind }: { kind: KindFlag },
): Promise<Result> {
  const versions = await versionsOf(client, graph, kind);
  const chosen = [...new Set(numbers)].map((number) => {
    const found = versions.find(({ version }) => String(version) === number);
    if (!found) throw new Refusal("NOT_FOUND", `The ${kind} model has no version ${quoted(number)}.`);
    if (found.active) throw new Refusal("CONFLICT", `Version ${number} is in use. Activate or train another first.`);
    return found;
  });
  for (const { id } of chosen) await client.mutate(DeleteModelDocument, { modelId: id });
  return { json: chosen, text: `Deleted ${counted(chosen.length, "version")}.` };
}
