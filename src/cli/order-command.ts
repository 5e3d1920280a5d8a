import type { Command } from "commander";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { idOfKey, idsOfKeys } from "./concept-keys.js";
import { OrderSiblingsDocument } from "./generated/graphql.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";

export function declareOrderCommand(): void {
  program
    .command("order <graph>")
    .description("put a concept's children, or the roots, in a manual order")
    .argument("[keys...]", "the siblings that come first; the others follow by label")
    .option("--under <key>", "their parent (default: order the roots)")
    .option("--by-label", "end the manual order")
    .action((graph: string, keys: string[], flags: { under?: string; byLabel?: boolean }, command: Command) => {
      if (keys.length > 0 === Boolean(flags.byLabel)) command.error("error: give either keys or --by-label");
      return run((client) => order(client, graph, flags.under, keys));
    });
}

async function order(client: Client, graph: string, parentKey: string | undefined, keys: string[]): Promise<Result> {
  const parentId = await idOfKey(client, graph, parentKey);
  return commit(client, OrderSiblingsDocument, { graph, parentId, conceptIds: await idsOfKeys(client, graph, keys) });
}
