import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { DeclareRelationTypeDocument, RelationTypesDocument, RemoveRelationTypeDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

export function declareRelationCommands(): void {
  const relations = program.command("relations").description("manage the types of link between concepts");
  relations
    .command("list <graph>")
    .description("list the relation types")
    .action((graph: string) => run((client) => listRelationTypes(client, graph)));
  relations
    .command("declare <graph> <name>")
    .description("declare a relation type")
    .option("--inverse <name>", "what a link is called from its other end (default: the same)")
    .action((graph: string, name: string, { inverse }: { inverse?: string }) =>
      run((client) => commit(client, DeclareRelationTypeDocument, { graph, name, inverse })),
    );
  relations
    .command("remove <graph> <name>")
    .description("remove a relation type, with all of its links")
    .action((graph: string, name: string) =>
      run((client) => commit(client, RemoveRelationTypeDocument, { graph, name })),
    );
}

async function listRelationTypes(client: Client, graph: string): Promise<Result> {
  const { relationTypes } = await client.readGraph(RelationTypesDocument, { graph });
  const rows = relationTypes.map(({ name, inverse }) => [name, inverse]);
  return { json: relationTypes, text: table(["name", "inverse"], rows) };
}
