import { Fragment, type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  type ConceptDetailsFragment,
  ConceptRelationsDocument,
  UnrelateConceptsDocument,
} from "../api/generated/graphql";
import { useLiveQuery } from "../api/useLiveQuery";
import { EditButton } from "../browse/edits/ConceptEdits";
import { ActionButton } from "../ui/ActionButton";
import { ConceptLink, nameOf } from "../ui/concepts";
import { Pager } from "../ui/Pager";
import { Failure, Pending } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";

/** A concept's links to others, by type. */
export function ConceptRelations({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { canEdit } = useAccess();
  const [after, setAfter] = useState<string | null>(null);
  const query = useLiveQuery(ConceptRelationsDocument, { id: concept.id, after });
  const { run, busy, error, retry } = useAction();
  const relations = query.data?.node?.__typename === "Concept" ? query.data.node.relations : undefined;
  const links = relations?.nodes ?? [];
  const unlink = (type: string, otherId: string): void =>
    run(() => commitUndoable(UnrelateConceptsDocument, { input: { conceptId: concept.id, otherId, type } }));

  return (
    <section className="card stack" aria-label="Relations">
      <div className="row">
        <h2 className="grow">Relations</h2>
        <EditButton concept={concept} name="Add a relation" />
      </div>
      <Pending of={query} />
      {relations?.totalCount === 0 && <p className="muted">This concept is linked to no other.</p>}
      <dl className="texts properties" hidden={links.length === 0}>
        {[...new Set(links.map(({ type }) => type))].map((type) => (
          <Fragment key={type}>
            <dt>{type}</dt>
            <dd>
              <ul className="chips" aria-label={type}>
                {links
                  .filter((link) => link.type === type)
                  .map(({ concept: other }) => (
                    <li key={other.id}>
                      <ConceptLink concept={other} />
                      {canEdit && (
                        <ActionButton
                          aria-label={`Remove the link “${type}” to ${nameOf(other)}`}
                          inactive={busy}
                          onClick={() => unlink(type, other.id)}
                        >
                          ×
                        </ActionButton>
                      )}
                    </li>
                  ))}
              </ul>
            </dd>
          </Fragment>
        ))}
      </dl>
      {relations && <Pager after={after} pageInfo={relations.pageInfo} onTurn={setAfter} />}
      <Failure error={error} retry={retry} />
    </section>
  );
}
