// The commands that make one edit to any number of concepts, as one change.
import { type Command, Option } from "commander";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { idOfKey, idsOfKeys } from "./concept-keys.js";
import {
  DeprecateConceptsDocument,
  MoveConceptsDocument,
  type SeenConceptInput,
  SetAttributeValuesOfConceptsDocument,
} from "./generated/graphql.js";
import { run } from "./program.js";

const FATES_OF_CHILDREN = {
  keep: "KEEP",
  reattach: "REATTACH",
  "to-replacement": "TO_REPLACEMENT",
  deprecate: "DEPRECATE",
} as const;

interface DeprecateFlags {
  replacement?: string;
  children: keyof typeof FATES_OF_CHILDREN;
}

export function declareSeveralCommands(concept: Command): void {
  concept
    .command("move <graph> <keys...>")
    .description("put concepts under another parent, in place of all that they have")
    .requiredOption("--under <key>", "the new parent")
    .action((graph: string, keys: string[], { under }: { under: string }) =>
      run(async (client) =>
        commit(client, MoveConceptsDocument, {
          concepts: await conceptsOf(client, graph, keys),
          parentId: await idOfKey(client, graph, under),
        }),
      ),
    );
  concept
    .command("deprecate <graph> <keys...>")
    .description("take concepts out of use")
    .option("--replacement <key>", "the concept that takes their place")
    .addOption(
      new Option("--children <fate>", "what becomes of their children")
        .choices(Object.keys(FATES_OF_CHILDREN))
        .default("keep"),
    )
    .action((graph: string, keys: string[], { replacement, children }: DeprecateFlags) =>
      run(async (client) =>
        commit(client, DeprecateConceptsDocument, {
          concepts: await conceptsOf(client, graph, keys),
          replacementId: await idOfKey(client, graph, replacement),
          children: FATES_OF_CHILDREN[children],
        }),
      ),
    );
  concept
    .command("set-each <graph> <attribute> <value> <keys...>")
    .description("give several concepts the same value")
    .option("--language <tag>", "of a text")
    .action((graph: string, name: string, value: string, keys: string[], { language }: { language?: string }) =>
      run(async (client) =>
        commit(client, SetAttributeValuesOfConceptsDocument, {
          concepts: await conceptsOf(client, graph, keys),
          values: [{ name, value, language }],
        }),
      ),
    );
}

async function conceptsOf(client: Client, graph: string, keys: string[]): Promise<SeenConceptInput[]> {
  return (await idsOfKeys(client, graph, keys)).map((conceptId) => ({ conceptId }));
}
