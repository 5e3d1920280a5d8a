import type { Command } from "commander";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { editList, entityCalled, evidenceIn, showEntity } from "./entity-facts.js";
import { afterOption, limitOption } from "./flags.js";
import {
  EntitiesDocument,
  type EntityValueInput,
  MergeEntitiesDocument,
  RelateEntitiesDocument,
  UnrelateEntitiesDocument,
  UpdateEntityDocument,
} from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import type { PageFlags } from "./paging.js";
import { program, run } from "./program.js";

interface EntityFlags {
  search?: string;
  unfiled?: boolean;
  limit: number;
  after?: string;
}

interface EvidenceFlags {
  document?: string;
  quote?: string;
}

const LIST_COMMANDS = [
  ["alias <graph> <entity> <aliases...>", "aliases", "give it other names"],
  ["id <graph> <entity> <ids...>", "externalIds", "give it external ids: IRIs, or CURIEs such as wikidata:Q7085"],
] as const;

export function declareEntityCommand(): void {
  program
    .command("entities <graph>")
    .description("list entities, with their keys and concepts")
    .argument("[text]", "part of a name, an alias or a key")
    .option("--unfiled", "only those that have no concept")
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, search: string | undefined, flags: EntityFlags) =>
      run((client) => listEntities(client, graph, { search, ...flags })),
    );
  declareEdits(
    program.command("entity").description("show or edit one entity, found by its key, its name or an alias"),
  );
}

function declareEdits(entity: Command): void {
  entity
    .command("show <graph> <entity>")
    .description("show its aliases, ids, concepts, values and relations")
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, text: string, flags: PageFlags) => run((client) => showEntity(client, graph, text, flags)));
  entity
    .command("set <graph> <entity> <attribute> <value>")
    .description("give it a value")
    .action((graph: string, text: string, name: string, value: string) =>
      run((client) => setValue(client, graph, text, { name, value })),
    );
  entity
    .command("unset <graph> <entity> <attribute>")
    .description("remove its value")
    .action((graph: string, text: string, name: string) =>
      run((client) => setValue(client, graph, text, { name, value: null })),
    );
  for (const [usage, field, description] of LIST_COMMANDS)
    entity
      .command(usage)
      .description(description)
      .option("--remove", "take them away instead")
      .action((graph: string, text: string, items: string[], flags: { remove?: boolean }) =>
        run((client) => editList(client, graph, text, { field, items, ...flags })),
      );
  entity
    .command("relate <graph> <entity> <relation> <other>")
    .description("link it to another, by a relation type's name or its inverse")
    .option("--document <key>", "the document that says so")
    .option("--quote <words>", "the words in which it does")
    .action((graph: string, text: string, type: string, other: string, flags: EvidenceFlags, command: Command) => {
      const { document, quote } = flags;
      if (!document !== !quote) command.error("error: give both '--document <key>' and '--quote <words>', or neither");
      return run(async (client) => {
        const evidence = document && quote ? await evidenceIn(client, graph, document, quote) : undefined;
        return commit(client, RelateEntitiesDocument, {
          ...(await pairOf(client, graph, text, other)),
          type,
          evidence,
        });
      });
    });
  entity
    .command("unrelate <graph> <entity> <relation> <other>")
    .description("remove such a link")
    .action((graph: string, text: string, type: string, other: string) =>
      run(async (client) =>
        commit(client, UnrelateEntitiesDocument, { ...(await pairOf(client, graph, text, other)), type }),
      ),
    );
  entity
    .command("merge <graph> <entity> <into>")
    .description("move all that it has to another, which gets its name as an alias")
    .action((graph: string, text: string, into: string) =>
      run(async (client) => {
        const { entityId, otherId } = await pairOf(client, graph, text, into);
        return commit(client, MergeEntitiesDocument, { entityId, intoId: otherId });
      }),
    );
}

async function pairOf(
  client: Client,
  graph: string,
  text: string,
  other: string,
): Promise<{ entityId: string; otherId: string }> {
  return {
    entityId: (await entityCalled(client, graph, text)).id,
    otherId: (await entityCalled(client, graph, other)).id,
  };
}

async function setValue(client: Client, graph: string, text: string, value: EntityValueInput): Promise<Result> {
  const { id: entityId } = await entityCalled(client, graph, text);
  return commit(client, UpdateEntityDocument, { entityId, attributes: [value] });
}

async function listEntities(client: Client, graph: string, flags: EntityFlags): Promise<Result> {
  const answer = await client.readGraph(EntitiesDocument, { graph, ...flags });
  const { totalCount, pageInfo, nodes } = answer.entities;
  const hasValues = nodes.some(({ attributes }) => attributes.length > 0);
  const rows = nodes.map(({ key, name, concepts, attributes }) => [
    key,
    name,
    concepts.nodes.map(({ label }) => label).join("; "),
    ...(hasValues ? [attributes.map((own) => `${own.name}: ${own.value}`).join("; ")] : []),
  ]);
  const more = pageInfo.hasNextPage ? ` For more, add --after ${pageInfo.endCursor}` : "";
  const listing = `${table(["key", "name", "concepts", ...(hasValues ? ["attributes"] : [])], rows)}\n${rows.length} of ${totalCount}.${more}`;
  return { json: answer.entities, text: totalCount > 0 ? listing : "No entity matches." };
}
