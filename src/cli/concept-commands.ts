// One concept: showing it, and editing its values, links, mappings, slug and texts.
import { Argument, type Command } from "commander";
import { RELATED } from "../common/concept-properties.js";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { idsOfKeys } from "./concept-keys.js";
import { addText, removeText, TEXT_KINDS_BY_FLAG } from "./concept-texts.js";
import { releaseOption } from "./flags.js";
import {
  type AttributeValueInput,
  RelateConceptsDocument,
  SetAttributeValuesDocument,
  SetConceptSlugDocument,
  UnrelateConceptsDocument,
} from "./generated/graphql.js";
import { declareConceptMappingCommands } from "./mapping-commands.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { declareSeveralCommands } from "./several-commands.js";
import { showConcept, type ShowFlags } from "./show-concept.js";

interface LanguageFlag {
  language?: string;
}

export function declareConceptCommands(): void {
  const concept = program.command("concept").description("show or edit concepts, which are named by their keys");
  concept
    .command("show <graph> <key>")
    .description("show its texts, slug, parents, children, values, links and mappings")
    .addOption(releaseOption())
    .option("--language <tag>", "of the attributes' values and the other concepts' labels")
    .action((graph: string, key: string, flags: ShowFlags) => run((client) => showConcept(client, graph, key, flags)));
  concept
    .command("slug <graph> <key> <slug>")
    .description("change its slug; the former one still leads to it")
    .action((graph: string, key: string, slug: string) =>
      edit(graph, key, (client, conceptId) => commit(client, SetConceptSlugDocument, { conceptId, slug })),
    );
  declareValueCommands(concept);
  declareLinkCommands(concept);
  declareConceptMappingCommands(concept);
  declareTextCommands(concept);
  declareSeveralCommands(concept);
}

function declareValueCommands(concept: Command): void {
  const setValue = (graph: string, key: string, value: AttributeValueInput): Promise<void> =>
    edit(graph, key, (client, conceptId) => commit(client, SetAttributeValuesDocument, { conceptId, values: [value] }));
  concept
    .command("set <graph> <key> <attribute> <value>")
    .description("give it a value of its own")
    .option("--language <tag>", "of a text")
    .action((graph: string, key: string, name: string, value: string, { language }: LanguageFlag) =>
      setValue(graph, key, { name, value, language }),
    );
  concept
    .command("unset <graph> <key> <attribute>")
    .description("remove its own value, so that it may inherit one")
    .option("--language <tag>", "of a text")
    .action((graph: string, key: string, name: string, { language }: LanguageFlag) =>
      setValue(graph, key, { name, value: null, language }),
    );
}

function declareLinkCommands(concept: Command): void {
  const commands = [
    { name: "link", description: "link it to another concept, at both ends", mutation: RelateConceptsDocument },
    { name: "unlink", description: "remove a link, at both ends", mutation: UnrelateConceptsDocument },
  ];
  for (const { name, description, mutation } of commands)
    concept
      .command(`${name} <graph> <key> <other-key>`)
      .description(description)
      .option("--type <name>", "the name or the inverse of a relation type", RELATED)
      .action((graph: string, key: string, otherKey: string, { type }: { type: string }) =>
        run(async (client) => {
          const [conceptId, otherId] = await idsOfKeys(client, graph, [key, otherKey]);
          return commit(client, mutation, { conceptId, otherId, type });
        }),
      );
}

function declareTextCommands(concept: Command): void {
  const commands = [
    {
      name: "add-text",
      description: "add a mapping, a note or another text; a label or a definition replaces the one in its language",
      editText: addText,
    },
    { name: "remove-text", description: "remove a mapping, a note or another text", editText: removeText },
  ];
  for (const { name, description, editText } of commands)
    concept
      .command(`${name} <graph> <key>`)
      .description(description)
      .addArgument(new Argument("<kind>", "of the text").choices([...TEXT_KINDS_BY_FLAG.keys()]))
      .argument("<text>", "for a mapping, the other concept's IRI")
      .option("--language <tag>", "of the text")
      .action((graph: string, key: string, kind: string, value: string, { language }: LanguageFlag) =>
        run((client) => editText(client, graph, key, { kind, value, language })),
      );
}

function edit(
  graph: string,
  key: string,
  change: (client: Client, conceptId: string) => Promise<Result>,
): Promise<void> {
  return run(async (client) => {
    const [conceptId] = await idsOfKeys(client, graph, [key]);
    return change(client, conceptId);
  });
}
