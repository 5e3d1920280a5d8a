import { Option } from "commander";
import { ATTRIBUTE_TYPES, type AttributeHolder } from "../common/concept-properties.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { flagOf } from "./flags.js";
import { AttributesDocument, DeclareAttributeDocument, RemoveAttributeDocument } from "./generated/graphql.js";
import { cellOf, type Result, table } from "./output.js";
import { program, run } from "./program.js";

type HolderFlag = { entities?: boolean; documents?: boolean };

const holderOption = (): Option => new Option("--entities", "of entities, not of concepts");
const documentsOption = (): Option => new Option("--documents", "of documents, not of concepts").conflicts("entities");

function holderOf({ entities, documents }: HolderFlag): AttributeHolder {
  if (documents) return "DOCUMENT";
  return entities ? "ENTITY" : "CONCEPT";
}

interface AttributeFlags extends HolderFlag {
  type: string;
  choices?: string[];
  own?: boolean;
}

export function declareAttributeCommands(): void {
  const attributes = program
    .command("attributes")
    .description("manage the typed values that concepts, entities and documents can have");
  attributes
    .command("list <graph>")
    .description("list the attributes")
    .addOption(holderOption())
    .addOption(documentsOption())
    .action((graph: string, flags: HolderFlag) => run((client) => listAttributes(client, graph, flags)));
  attributes
    .command("declare <graph> <name>")
    .description("declare an attribute, or replace the declaration of the one with that name")
    .addOption(new Option("--type <type>").choices(ATTRIBUTE_TYPES.map(flagOf)).makeOptionMandatory())
    .option("--choices <choices...>", "all the values that the type choice allows")
    .option("--own", "do not let concepts inherit it from their ancestors")
    .addOption(holderOption())
    .addOption(documentsOption())
    .action((graph: string, name: string, { type, choices, own, ...flags }: AttributeFlags) => {
      const input = {
        graph,
        name,
        type: present(ATTRIBUTE_TYPES.find((known) => flagOf(known) === type)),
        choices,
        inherited: !own,
        holder: holderOf(flags),
      };
      return run((client) => commit(client, DeclareAttributeDocument, input));
    });
  attributes
    .command("remove <graph> <name>")
    .description("remove an attribute, with all of its values")
    .addOption(holderOption())
    .addOption(documentsOption())
    .action((graph: string, name: string, flags: HolderFlag) =>
      run((client) => commit(client, RemoveAttributeDocument, { graph, name, holder: holderOf(flags) })),
    );
}

async function listAttributes(client: Client, graph: string, { entities, documents }: HolderFlag): Promise<Result> {
  const answer = await client.readGraph(AttributesDocument, { graph, ofEntities: entities, ofDocuments: documents });
  const attributes = answer.entityAttributes ?? answer.documentAttributes ?? answer.attributes;
  const rows = attributes.map(({ name, type, inherited, choices }) => [
    name,
    flagOf(type),
    inherited ? "yes" : "no",
    cellOf(choices),
  ]);
  const text = rows.length > 0 ? table(["name", "type", "inherited", "choices"], rows) : "There is no attribute.";
  return { json: attributes, text };
}
