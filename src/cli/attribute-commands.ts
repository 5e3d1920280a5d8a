import { Option } from "commander";
import { ATTRIBUTE_TYPES } from "../common/concept-properties.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { flagOf } from "./flags.js";
import { AttributesDocument, DeclareAttributeDocument, RemoveAttributeDocument } from "./generated/graphql.js";
import { cellOf, type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface AttributeFlags {
  type: string;
  choices?: string[];
  own?: boolean;
}

export function declareAttributeCommands(): void {
  const attributes = program.command("attributes").description("manage the typed values that concepts can have");
  attributes
    .command("list <graph>")
    .description("list the attributes")
    .action((graph: string) => run((client) => listAttributes(client, graph)));
  attributes
    .command("declare <graph> <name>")
    .description("declare an attribute, or replace the declaration of the one with that name")
    .addOption(new Option("--type <type>").choices(ATTRIBUTE_TYPES.map(flagOf)).makeOptionMandatory())
    .option("--choices <choices...>", "all the values that the type choice allows")
    .option("--own", "do not let concepts inherit it from their ancestors")
    .action((graph: string, name: string, { type, choices, own }: AttributeFlags) => {
      const input = {
        graph,
        name,
        type: present(ATTRIBUTE_TYPES.find((known) => flagOf(known) === type)),
        choices,
        inherited: !own,
      };
      return run((client) => commit(client, DeclareAttributeDocument, input));
    });
  attributes
    .command("remove <graph> <name>")
    .description("remove an attribute, with all of its values")
    .action((graph: string, name: string) => run((client) => commit(client, RemoveAttributeDocument, { graph, name })));
}

async function listAttributes(client: Client, graph: string): Promise<Result> {
  const { attributes } = await client.readGraph(AttributesDocument, { graph });
  const rows = attributes.map(({ name, type, inherited, choices }) => [
    name,
    flagOf(type),
    inherited ? "yes" : "no",
    cellOf(choices),
  ]);
  const text = rows.length > 0 ? table(["name", "type", "inherited", "choices"], rows) : "There is no attribute.";
  return { json: attributes, text };
}
