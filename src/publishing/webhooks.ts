// The addresses that are told when a graph's published release changes.
import { randomBytes, randomUUID } from "node:crypto";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText } from "../common/text.js";
import type { Database, Release, Webhook } from "../db/database.js";
import { requireGraph } from "../graph/graphs.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { refusePrivateHost } from "./addresses.js";

const MAX_URL_LENGTH = 2000;
const MAX_WEBHOOKS = 20;
const SECRET_BYTES = 32;
export const SECRET_PREFIX = "whsec_";

/** What waits in the queue. */
export interface Announcement {
  webhookId: number;
  /** The same in each attempt, so that a receiver can tell a repeat. */
  messageId: string;
  body: string;
}

export async function createWebhook(
  db: Database,
  input: { graph: string; url: string },
  { allowsPrivate }: { allowsPrivate: boolean },
): Promise<{ webhook: Webhook; secret: string }> {
  const url = parsedUrl(input.url);
  if (!allowsPrivate) refusePrivateHost(url.hostname);
  const graph = await requireGraph(db, input.graph);
  if ((await db.webhook.count({ where: { graphId: graph.id } })) >= MAX_WEBHOOKS)
    throw new Refusal("INVALID", `A graph can have up to ${MAX_WEBHOOKS} webhooks.`, ["url"]);
  const secret = SECRET_PREFIX + randomBytes(SECRET_BYTES).toString("base64");
  const data = { graphId: graph.id, url: url.href, secret };
  const webhook = (await db.webhook.createManyAndReturn({ data, skipDuplicates: true })).at(0);
  if (!webhook) throw new Refusal("DUPLICATE", `The graph has a webhook for ${quoted(url.href)} already.`, ["url"]);
  return { webhook, secret };
}

function parsedUrl(given: string): URL {
  const text = checkedText(given, "url", MAX_URL_LENGTH).trim();
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url && !url.username && !url.password && url.href.length <= MAX_URL_LENGTH) return url;
  throw new Refusal("INVALID", `${quoted(given)} is not an http or https URL without a password.`, ["url"]);
}

/** Its deliveries that still wait are dropped. */
export async function deleteWebhook(db: Database, input: { graph: string; url: string }): Promise<object> {
  const graph = await requireGraph(db, input.graph);
  const url = parsedUrl(input.url).href;
  if ((await db.webhook.deleteMany({ where: { graphId: graph.id, url } })).count > 0) return { deletedUrl: url };
  throw new Refusal("NOT_FOUND", `The graph has no webhook for ${quoted(url)}.`, ["url"]);
}

/** Queues a delivery to each webhook, which goes out only if the change commits. With no release, none is published now. */
export async function announce(
  jobs: Jobs,
  { tx, graph, changeId }: Writer,
  { release, previous }: { release?: Release; previous?: Release },
): Promise<void> {
  const { createdAt } = await tx.change.findUniqueOrThrow({ where: { id: changeId } });
  const body = JSON.stringify({
    type: release ? "release.published" : "release.withdrawn",
    timestamp: new Date(),
    data: {
      graph: graph.key,
      // Deliveries can arrive out of order. A restore takes the revision back, but not the database's clock.
      sequence: createdAt.getTime(),
      release: release ? { name: release.name, notes: release.notes } : null,
      previous: previous ? { name: previous.name } : null,
    },
  });
  for (const { id } of await tx.webhook.findMany({ where: { graphId: graph.id } }))
    await jobs.enqueueWebhook(tx, graph.id, {
      webhookId: id,
      messageId: `msg_${randomUUID()}`,
      body,
    } satisfies Announcement);
}
