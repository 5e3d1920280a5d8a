// Sends the announcements in the queue, signed as Standard Webhooks (standardwebhooks.com) describes.
import { createHmac } from "node:crypto";
import { Agent, request } from "undici";
import { messageOf } from "../common/refusal.js";
import type { Webhook } from "../db/database.js";
import { type Jobs, WEBHOOK_QUEUE } from "../jobs/jobs.js";
import { publicLookup, refusePrivateHost } from "./addresses.js";
import { type Announcement, SECRET_PREFIX } from "./webhooks.js";

const TIMEOUT_MS = 10_000;
const DELIVERIES_AT_ONCE = 4;

/** An attempt that throws is tried again by the queue. */
export async function startDeliveries(
  { boss, db }: Jobs,
  { allowsPrivate }: { allowsPrivate: boolean },
): Promise<void> {
  const dispatcher = new Agent({ pipelining: 0, connect: allowsPrivate ? {} : { lookup: publicLookup } });
  const options = { pollingIntervalSeconds: 2, notifyPollingIntervalSeconds: 4, localConcurrency: DELIVERIES_AT_ONCE };
  await boss.work<Announcement>(WEBHOOK_QUEUE, options, async ([{ data: announcement }]) => {
    const webhook = await db.webhook.findUnique({ where: { id: announcement.webhookId } });
    if (!webhook) return;
    let lastError: string | null = null;
    try {
      if (!allowsPrivate) refusePrivateHost(new URL(webhook.url).hostname);
      await send(webhook, announcement, dispatcher);
    } catch (error) {
      lastError = messageOf(error) || "The connection failed.";
      throw error;
    } finally {
      await db.webhook.updateMany({ where: { id: webhook.id }, data: { lastAttemptAt: new Date(), lastError } });
    }
  });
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
