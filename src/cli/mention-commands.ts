import { Option } from "commander";
import { Refusal } from "../common/refusal.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { idOfKey } from "./concept-keys.js";
import { requireDocument } from "./document-commands.js";
import { entityCalled } from "./entity-facts.js";
import { afterOption, limitOption, wholeNumber } from "./flags.js";
import { MentionsDocument, ResetMentionDocument, SetMentionDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";

const CONTEXT_CHARACTERS = 25;

interface Target {
  concept?: string;
  entity?: string;
}

export function declareMentionCommands(): void {
  const mentions = program
    .command("mentions")
    .description("list and correct the words that name concepts and entities");
  const concept = (rival: string): Option =>
    new Option("--concept <key>", "the concept with this key").conflicts(["entity", rival]);
  const entity = (rival: string): Option =>
    new Option("--entity <entity>", "the entity with this key or name").conflicts(rival);
  mentions
    .command("list <graph>")
    .description("list the mentions of a concept or an entity, or those in a document")
    .option("--document <key>", "the document with this key")
    .addOption(concept("document"))
    .addOption(entity("document"))
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, flags: Target & PageFlags & { document?: string }) =>
      run((client) => list(client, graph, flags)),
    );
  const atStretch = (name: string, description: string): ReturnType<typeof mentions.command> =>
    mentions
      .command(`${name} <graph> <document>`)
      .description(description)
      .argument("<start>", "where the words start, as `list` shows it", wholeNumber)
      .argument("<end>", "where they end", wholeNumber);
  atStretch("set", "say what some words of a document name")
    .addOption(concept("nothing"))
    .addOption(entity("nothing"))
    .option("--nothing", "they name nothing")
    .action((graph: string, key: string, start: number, end: number, flags: Target & { nothing?: boolean }) =>
      run(async (client) => {
        const target = await idsOf(client, graph, flags);
        if (!(target.conceptId ?? target.entityId ?? flags.nothing))
          throw new Refusal("INVALID", "Give --concept, --entity or --nothing.");
        const { documentId } = await requireDocument(client, graph, key);
        return commit(client, SetMentionDocument, { documentId, start, end, ...target });
      }),
    );
  atStretch("reset", "take back the corrections of those words").action(
    (graph: string, key: string, start: number, end: number) =>
      run(async (client) => {
        const { documentId } = await requireDocument(client, graph, key);
        return commit(client, ResetMentionDocument, { documentId, start, end });
      }),
  );
}

async function idsOf(
  client: Client,
  graph: string,
  { concept, entity }: Target,
): Promise<{ conceptId?: string; entityId?: string }> {
  return {
    conceptId: await idOfKey(client, graph, concept),
    entityId: entity === undefined ? undefined : (await entityCalled(client, graph, entity)).id,
  };
}

async function list(client: Client, graph: string, flags: Target & PageFlags & { document?: string }): Promise<Result> {
  const { document, limit, after } = flags;
  const { conceptId, entityId } = await idsOf(client, graph, flags);
  const id =
    document === undefined ? (conceptId ?? entityId) : (await requireDocument(client, graph, document)).documentId;
  if (!id) throw new Refusal("INVALID", "Give --document, --concept or --entity.");
  await client.awaitMarking(graph);
  const owner = await client.query(MentionsDocument, { id, limit, after });
  const page = present(owner && "mentions" in owner ? owner.mentions : undefined);
  const rows = page.nodes.map(({ document: { key }, span, name, isCorrected, ...around }) => [
    key,
    span.start,
    span.end,
    isCorrected ? `${name} (corrected)` : name,
    `${around.before.slice(-CONTEXT_CHARACTERS)}[${span.text}]${around.after.slice(0, CONTEXT_CHARACTERS)}`.replaceAll(
      /\s+/g,
      " ",
    ),
  ]);
  const listing = `${table(["document", "start", "end", "names", "text"], rows)}\n${footerOf(page, "mention")}`;
  return { json: page, text: page.totalCount > 0 ? listing : "There are no mentions." };
}
