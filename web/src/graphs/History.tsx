import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useAction } from "../api/actions";
import { type ChangesFragment, GraphHistoryDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { undoWithWarning } from "../api/undo";
import { when } from "../ui/format";
import { Page } from "../ui/Shell";
import { Empty, Failure, Pending } from "../ui/states";

export function History(): ReactNode {
  const query = useQuery(GraphHistoryDocument, {
    variables: { graph: useGraphKey() },
    fetchPolicy: "network-only",
    nextFetchPolicy: "cache-first",
  });
  const changes = query.data?.graph?.changes;
  return (
    <Page title="History" lead="Every write is a change, and any change can be undone.">
      <Pending of={query} />
      {changes?.edges.length === 0 && <Empty title="Nothing has happened yet" />}
      {changes?.edges[0] && (
        <section className="card">
          <ChangeList changes={changes} more={(after) => query.fetchMore({ variables: { after } })} />
        </section>
      )}
    </Page>
  );
}

export function ChangeList({
  changes,
  more,
}: {
  changes: ChangesFragment;
  more: (after?: string | null) => Promise<unknown>;
}): ReactNode {
  const { run, busy, error } = useAction();
  return (
    <>
      <Failure error={error} />
      <ul className="rows">
        {changes.edges.map(({ node: { id, revision, summary, actor, createdAt } }) => (
          <li key={id}>
            <span className="grow">
              {summary}
              <small>
                Revision {revision} · {when(createdAt)}
                {actor && ` · ${actor}`}
              </small>
            </span>
            <button
              aria-label={`Undo revision ${revision}`}
              disabled={busy}
              onClick={() => run(() => undoWithWarning(id))}
            >
              Undo
            </button>
          </li>
        ))}
      </ul>
      {changes.pageInfo.hasNextPage && (
        <button disabled={busy} onClick={() => run(() => more(changes.pageInfo.endCursor))}>
          Show older
        </button>
      )}
    </>
  );
}
