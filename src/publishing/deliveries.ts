// Sends the announcements in the queue, signed as Standard Webhooks (standardwebhooks.com) describes.
import { createHmac } from "node:crypto";
import type { Job as Queued } from "pg-boss";
import { Agent, request } from "undici";
import { groupBy } from "../common/collections.js";
import { log } from "../common/log.js";
import { messageOf } from "../common/refusal.js";
import type { Webhook } from "../db/database.js";
import type { Notifications } from "../db/notifications.js";
import { type Jobs, WEBHOOK_QUEUE } from "../jobs/jobs.js";
import { publicLookup, refusePrivateHost } from "./addresses.js";
import { type Announcement, SECRET_PREFIX } from "./webhooks.js";

const TIMEOUT_MS = 10_000;
/** No more of a graph's deliveries are fetched while this many are under way. */
const DELIVERIES_PER_GRAPH = 40;
const DELIVERIES_PER_FETCH = 20;

interface DeliveryServices {
  jobs: Jobs;
  notifications: Notifications;
  webhooks: { allowsPrivate: boolean };
}

/**
 * Runs until `stopping` aborts. A receiver that hangs costs only a socket, so graphs share no slots, as they would under
 * pg-boss's `work`.
 */
export async function deliverWebhooks(services: DeliveryServices, stopping: AbortSignal): Promise<void> {
  const { jobs, notifications, webhooks } = services;
  const dispatcher = new Agent({ pipelining: 0, connect: webhooks.allowsPrivate ? {} : { lookup: publicLookup } });
  const underWay = new Map<Queued<Announcement>, Promise<unknown>>();
  const warn = (error: unknown): void => log.warn({ err: error }, "webhook queue error");

  /** Says whether more may be waiting. */
  async function startSome(): Promise<boolean> {
    const byGraph = [...groupBy(underWay.keys(), ({ groupId }) => groupId ?? "")];
    const ignoreGroups = byGraph.filter(([, { length }]) => length >= DELIVERIES_PER_GRAPH).map(([id]) => id);
    const batch = await jobs.boss.fetch<Announcement>(WEBHOOK_QUEUE, { batchSize: DELIVERIES_PER_FETCH, ignoreGroups });
    for (const queued of batch) {
      // The queue tries a failed one again.
      const settled = deliver(services, queued.data, dispatcher).then(
        () => jobs.boss.complete(WEBHOOK_QUEUE, queued.id),
        () => jobs.boss.fail(WEBHOOK_QUEUE, queued.id),
      );
      underWay.set(
        queued,
        settled.catch(warn).finally(() => underWay.delete(queued)),
      );
    }
    return batch.length === DELIVERIES_PER_FETCH;
  }

  for await (const _ of notifications.wakeUps(WEBHOOK_QUEUE, stopping))
    while (!stopping.aborted && (await startSome().catch(warn)));
  await dispatcher.destroy(new Error("The server stopped during the attempt."));
  await Promise.all(underWay.values());
}

async function deliver(
  { jobs: { db }, webhooks }: DeliveryServices,
  announcement: Announcement,
  dispatcher: Agent,
): Promise<void> {
  const webhook = await db.webhook.findUnique({ where: { id: announcement.webhookId } });
  if (!webhook) return;
  let lastError: string | null = null;
  try {
    if (!webhooks.allowsPrivate) refusePrivateHost(new URL(webhook.url).hostname);
    await send(webhook, announcement, dispatcher);
  } catch (error) {
    lastError = messageOf(error) || "The connection failed.";
    throw error;
  } finally {
    await db.webhook.updateMany({ where: { id: webhook.id }, data: { lastAttemptAt: new Date(), lastError } });
  }
}

/** A redirect counts as a failure, since it could lead anywhere. */
async function send({ url, secret }: Webhook, { messageId, body }: Announcement, dispatcher: Agent): Promise<void> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${messageId}.${timestamp}.${body}`).digest("base64");
  const response = await request(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "webhook-id": messageId,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${signature}`,
    },
    body,
    dispatcher,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body.dump();
  if (response.statusCode >= 300) throw new Error(`It answered with the status ${response.statusCode}.`);
}
