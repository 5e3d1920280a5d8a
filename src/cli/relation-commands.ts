import { Option } from "commander";
import type { RelationHolder } from "../common/concept-properties.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { requireDocument } from "./document-commands.js";
import { wholeNumber } from "./flags.js";
import {
  DeclareRelationTypeDocument,
  RelationTypesDocument,
  RemoveRelationTypeDocument,
  SuggestRelationsDocument,
} from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

type HolderFlag = { entities?: boolean };

const holderOption = (): Option => new Option("--entities", "between entities, not between concepts");
const holderOf = ({ entities }: HolderFlag): RelationHolder => (entities ? "ENTITY" : "CONCEPT");

export function declareRelationCommands(): void {
  const relations = program
    .command("relations")
    .description("manage the types of link between concepts, or between entities");
  relations
    .command("list <graph>")
    .description("list the relation types")
    .addOption(holderOption())
    .action((graph: string, flags: HolderFlag) => run((client) => listRelationTypes(client, graph, flags)));
  relations
    .command("declare <graph> <name>")
    .description("declare a relation type")
    .option("--inverse <name>", "what a link is called from its other end (default: the same)")
    .addOption(holderOption())
    .action((graph: string, name: string, { inverse, ...flags }: HolderFlag & { inverse?: string }) =>
      run((client) => commit(client, DeclareRelationTypeDocument, { graph, name, inverse, holder: holderOf(flags) })),
    );
  relations
    .command("remove <graph> <name>")
    .description("remove a relation type, with all of its links")
    .addOption(holderOption())
    .action((graph: string, name: string, flags: HolderFlag) =>
      run((client) => commit(client, RemoveRelationTypeDocument, { graph, name, holder: holderOf(flags) })),
    );
  relations
    .command("suggest <graph> [documents...]")
    .description("queue the relations between entities that the language model reads in these documents, or in all")
    .option("--max-requests <count>", "the budget: each sentence with two entities takes one request", wholeNumber)
    .action((graph: string, keys: string[], { maxRequests }: { maxRequests?: number }) =>
      run((client) => suggestRelations(client, graph, keys, maxRequests)),
    );
}

async function listRelationTypes(client: Client, graph: string, { entities }: HolderFlag): Promise<Result> {
  const answer = await client.readGraph(RelationTypesDocument, { graph, ofEntities: entities });
  const relationTypes = answer.entityRelationTypes ?? answer.relationTypes;
  const rows = relationTypes.map(({ name, inverse }) => [name, inverse]);
  return {
    json: relationTypes,
    text: rows.length > 0 ? table(["name", "inverse"], rows) : "There is no relation type.",
  };
}

async function suggestRelations(client: Client, graph: string, keys: string[], maxRequests?: number): Promise<Result> {
  const documents = await Promise.all(keys.map((key) => requireDocument(client, graph, key)));
  const documentIds = keys.length > 0 ? documents.map(({ documentId }) => documentId) : undefined;
  const { job } = await client.mutate(SuggestRelationsDocument, { graph, documentIds, maxRequests });
  const queued = await followQueueing(client, "Reading", present(job).id);
  return { json: queued, text: queuedLines(graph, queued, "relation").join("\n") };
}
