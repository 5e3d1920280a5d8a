import type { ReactNode } from "react";
import { commit, useAction } from "../api/actions";
import { PublicAccessDocument, SetPublicAccessDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { ActionButton } from "../ui/ActionButton";
import { confirmed } from "../ui/Confirmation";
import { Failure, Pending } from "../ui/states";

const QUESTION = {
  title: "Make this graph public?",
  text: "Anyone who can reach the server will be able to read and export every release that has been published and not withdrawn, with no key. The draft and the editorial and change notes stay private.",
  verb: "Make public",
};

export function PublicAccess(): ReactNode {
  const graph = useGraphKey();
  const query = useLiveQuery(PublicAccessDocument, { graph });
  const { run, busy, error, retry } = useAction();
  const isPublic = query.data?.graph?.isPublic;
  if (isPublic === undefined) return <Pending of={query} />;

  async function toggle(): Promise<void> {
    if (isPublic || (await confirmed(QUESTION)))
      await commit(SetPublicAccessDocument, { input: { graph, isPublic: !isPublic } });
  }

  return (
    <section className="card stack" aria-label="Public access">
      <div className="row">
        <div className="grow">
          <h2>
            Public access <span className={isPublic ? "badge warn" : "badge"}>{isPublic ? "on" : "off"}</span>
          </h2>
          <p className="muted">It lets callers with no key read the releases that have been published.</p>
        </div>
        <ActionButton inactive={busy} onClick={() => run(toggle)}>
          {isPublic ? "Make private" : "Make public"}
        </ActionButton>
      </div>
      <Failure error={error} retry={retry} />
    </section>
  );
}
