import { type Client, present } from "./client.js";
import { CreateWebhookDocument, DeleteWebhookDocument, WebhooksDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

export function declareWebhookCommands(): void {
  const webhooks = program.command("webhooks").description("manage the addresses that are told of each publication");
  webhooks
    .command("list <graph>")
    .description("list the webhooks, and how the last attempt at each went")
    .action((graph: string) => run((client) => listWebhooks(client, graph)));
  webhooks
    .command("add <graph> <url>")
    .description("add a webhook, and print its secret once")
    .action((graph: string, url: string) => run((client) => addWebhook(client, graph, url)));
  webhooks
    .command("remove <graph> <url>")
    .description("remove a webhook, with its deliveries that still wait")
    .action((graph: string, url: string) => run((client) => removeWebhook(client, graph, url)));
}

async function listWebhooks(client: Client, graph: string): Promise<Result> {
  const { webhooks } = await client.readGraph(WebhooksDocument, { graph });
  const rows = webhooks.map(({ url, lastAttemptAt, lastError }) =>
    lastAttemptAt ? [url, lastAttemptAt, lastError ?? "delivered"] : [url, "none yet", ""],
  );
  const text = rows.length > 0 ? table(["url", "last attempt", "result"], rows) : "There is no webhook.";
  return { json: webhooks, text };
}

async function addWebhook(client: Client, graph: string, url: string): Promise<Result> {
  const { webhook, secret } = await client.mutate(CreateWebhookDocument, { graph, url });
  console.error("Give this secret to the receiver, which checks signatures with it. It is not shown again.");
  return { json: { ...webhook, secret }, text: present(secret) };
}

async function removeWebhook(client: Client, graph: string, url: string): Promise<Result> {
  const { deletedUrl } = await client.mutate(DeleteWebhookDocument, { graph, url });
  return { json: { url: deletedUrl }, text: `Removed the webhook for ${deletedUrl}.` };
}
