import { type ReactNode, useEffect, useState } from "react";
import { Link, useLocation, useParams } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  DeleteEntityDocument,
  EntityMentionsDocument,
  EntityNowDocument,
  type WholeEntityFragment,
} from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { MentionList } from "../documents/MentionList";
import { Picture } from "../picture/Picture";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { rescueFocus } from "../ui/focus";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Failure, Pending } from "../ui/states";
import { commitUndoable, OfferedUndo, offerUndo, useOwnUndoOffers } from "../ui/UndoNotice";
import { EntityConcepts } from "./EntityConcepts";
import { EntityDialog } from "./EntityDialog";
import { EntityFacts } from "./EntityFacts";
import { EntityRelations } from "./EntityRelations";
import { MergeEntity } from "./MergeEntity";

export function EntityPage(): ReactNode {
  const { entityId = "" } = useParams();
  // Up here, so that a merge can be undone from the page that it leads to.
  useOwnUndoOffers();
  return <OpenEntity key={entityId} id={entityId} />;
}

function OpenEntity({ id }: { id: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useLiveQuery(EntityNowDocument, { graph, id });
  const { run, busy, error, retry } = useAction();
  const latest = query.data?.graph;
  const entity = latest?.entity;
  const revision = latest?.revision ?? 0;
  /** A dialog stays if somebody deletes the entity. */
  const [dialog, setDialog] = useState<{ verb: "Edit" | "Merge"; entity: WholeEntityFragment; revision: number }>();
  const close = (): void => setDialog(undefined);
  const isFirstVisit = useLocation().key === "default";
  useEffect(() => {
    if (!isFirstVisit) rescueFocus();
  }, [isFirstVisit]);

  const remove = (): Promise<unknown> =>
    commitUndoable(DeleteEntityDocument, { input: { entityId: id, seenRevision: revision } });
  const actions = canEdit && entity && (
    <div className="row">
      <button onClick={() => setDialog({ verb: "Edit", entity, revision })}>Edit</button>
      <button onClick={() => setDialog({ verb: "Merge", entity, revision })}>Merge</button>
      <ActionButton className="danger" inactive={busy} onClick={ignoringDoubleClick(() => run(remove))}>
        Delete
      </ActionButton>
    </div>
  );
  const title = entity?.name ?? (latest ? "There is no such entity" : "Entity");
  return (
    <Page title={title} lead={<Link to={graphPath(graph, "entities")}>All entities</Link>} actions={actions}>
      <Failure error={error} retry={retry} />
      <Pending of={query} />
      {entity === null && (
        <p className="muted">
          If it was deleted or merged, <Link to={graphPath(graph, "history")}>History</Link> says when and by whom.
        </p>
      )}
      {entity && (
        <>
          {entity.description && (
            <p className="description" dir="auto">
              {entity.description}
            </p>
          )}
          <div className="columns">
            <EntityFacts entity={entity} />
            <EntityConcepts entity={entity} />
          </div>
          <EntityRelations entity={entity} />
          <Picture id={id} isShownAtFirst />
          <EntityMentions id={id} />
        </>
      )}
      <OfferedUndo />
      {dialog?.verb === "Edit" && (
        <EntityDialog entity={dialog.entity} revision={dialog.revision} onChanged={offerUndo} onClose={close} />
      )}
      {dialog?.verb === "Merge" && <MergeEntity opened={dialog} latest={latest} onClose={close} />}
    </Page>
  );
}

function EntityMentions({ id }: { id: string }): ReactNode {
  const [after, setAfter] = useState<string | null>(null);
  const query = useLiveQuery(EntityMentionsDocument, { id, after });
  const mentions = query.data?.node?.__typename === "Entity" ? query.data.node.mentions : undefined;
  return (
    <section className="card stack" aria-label="Mentions">
      <h2>Mentions {mentions && <span className="badge">{mentions.totalCount.toLocaleString()}</span>}</h2>
      <Pending of={query} />
      {mentions?.totalCount === 0 && <p className="muted">No document names this entity.</p>}
      <MentionList mentions={mentions?.nodes ?? []} />
      {mentions && <Pager after={after} pageInfo={mentions.pageInfo} onTurn={setAfter} />}
    </section>
  );
}
