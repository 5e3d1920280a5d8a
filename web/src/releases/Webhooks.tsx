import { type ReactNode, useEffect, useState } from "react";
import { commit, useAction } from "../api/actions";
import {
  CreateWebhookDocument,
  DeleteWebhookDocument,
  WebhooksDocument,
  type WebhooksQuery,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { ActionButton } from "../ui/ActionButton";
import { confirmed } from "../ui/Confirmation";
import { dateAndTime } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { Failure, Pending } from "../ui/states";

type Webhook = NonNullable<WebhooksQuery["graph"]>["webhooks"][number];

/** A delivery is no change to the graph, so nothing tells the page of one. */
const POLL_MS = 5000;

export function Webhooks(): ReactNode {
  const graph = useGraphKey();
  const query = useLiveQuery(WebhooksDocument, { graph });
  const webhooks = query.data?.graph?.webhooks ?? [];
  const [isAdding, setAdding] = useState(false);
  /** By URL: the secrets of the webhooks that were added on this visit. The server gives each only once. */
  const [secrets, setSecrets] = useState<Partial<Record<string, string>>>({});

  const { refetch } = query;
  const hasWebhooks = webhooks.length > 0;
  useEffect(() => {
    if (!hasWebhooks) return;
    const timer = setInterval(() => {
      if (!document.hidden) void refetch().catch(() => undefined);
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [hasWebhooks, refetch]);

  async function add(field: ReadField): Promise<void> {
    const { webhook, secret } = await commit(CreateWebhookDocument, { input: { graph, url: field("url") } });
    if (webhook && secret) setSecrets({ ...secrets, [webhook.url]: secret });
  }

  return (
    <section className="card stack" aria-label="Webhooks">
      <div className="row">
        <div className="grow">
          <h2>Webhooks</h2>
          <p className="muted">Each address gets a signed request when another release is published.</p>
        </div>
        <button onClick={() => setAdding(true)}>Add a webhook</button>
      </div>
      <Pending of={query} />
      <ul className="rows wrapping" hidden={!hasWebhooks}>
        {webhooks.map((webhook) => (
          <WebhookRow key={webhook.url} webhook={webhook} secret={secrets[webhook.url]} />
        ))}
      </ul>
      {isAdding && (
        <FormDialog title="Add a webhook" verb="Add" submit={add} onClose={() => setAdding(false)}>
          <Field label="URL">
            <input name="url" type="url" required autoComplete="off" placeholder="https://" />
          </Field>
        </FormDialog>
      )}
    </section>
  );
}

function WebhookRow({ webhook, secret }: { webhook: Webhook; secret?: string }): ReactNode {
  const { url, lastAttemptAt, lastError } = webhook;
  const graph = useGraphKey();
  const { run, busy, error, retry } = useAction();

  async function remove(): Promise<void> {
    const isSure = await confirmed({
      title: "Remove this webhook?",
      text: "Its secret goes with it, and so do the deliveries that still wait. This cannot be undone.",
      verb: "Remove",
    });
    if (isSure) await commit(DeleteWebhookDocument, { input: { graph, url } });
  }

  return (
    <li>
      <div className="grow">
        <code>{url}</code>
        {!lastAttemptAt && <small>Nothing has been sent yet.</small>}
        {lastAttemptAt && !lastError && <small>Last delivered {dateAndTime(lastAttemptAt)}.</small>}
        {lastAttemptAt && lastError && (
          <small className="danger">
            Failed {dateAndTime(lastAttemptAt)}: {lastError}
          </small>
        )}
      </div>
      <ActionButton className="danger" aria-label={`Remove ${url}`} inactive={busy} onClick={() => run(remove)}>
        Remove
      </ActionButton>
      {secret && (
        <div role="status" className="whole-line">
          <Field label="Its secret. Copy it now, since it is not shown again.">
            <input readOnly value={secret} onFocus={({ target }) => target.select()} />
          </Field>
        </div>
      )}
      <Failure error={error} retry={retry} />
    </li>
  );
}
