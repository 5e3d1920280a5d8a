import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { readOnce } from "../api/client";
import {
  DeleteEntityDocument,
  type ListedEntityFragment,
  WholeEntityDocument,
  type WholeEntityFragment,
  type MadeChangeFragment,
} from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { ConceptLink } from "../ui/concepts";
import { shortened } from "../ui/format";
import { Failure } from "../ui/states";
import { EntityLink } from "./EntityLink";

const SHOWN_DESCRIPTION_LENGTH = 160;

interface EntityRowProps {
  entity: ListedEntityFragment;
  /** The graph's revision when the row was read. */
  revision: number;
  /** Gets the entity as it is now, with all its concepts. */
  onEdit: (entity: WholeEntityFragment) => void;
  onChanged: (change?: MadeChangeFragment) => void;
}

export function EntityRow({ entity, revision, onEdit, onChanged }: EntityRowProps): ReactNode {
  const { id, key, name, description, concepts } = entity;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const unlisted = concepts.totalCount - concepts.nodes.length;
  const nameAndKey = key ? `${name}, ${key}` : name;

  async function edit(): Promise<void> {
    const { node } = await readOnce(WholeEntityDocument, { id });
    if (node?.__typename !== "Entity") throw new Error("This entity has been deleted.");
    onEdit(node);
  }
  async function remove(): Promise<void> {
    const { change } = await commit(DeleteEntityDocument, { input: { entityId: id, seenRevision: revision } });
    onChanged(change ?? undefined);
  }

  return (
    <li>
      <div className="grow">
        <b>
          <EntityLink entity={entity} />
        </b>{" "}
        {key && <code className="muted">{key}</code>}
        {description && <small>{shortened(description, SHOWN_DESCRIPTION_LENGTH)}</small>}
      </div>
      <ul className="chips">
        {concepts.nodes.map((concept) => (
          <li key={concept.id}>
            <ConceptLink concept={concept} />
          </li>
        ))}
        {unlisted > 0 && <li>and {unlisted.toLocaleString()} more</li>}
        {concepts.totalCount === 0 && (
          <li className="unfiled">
            Unfiled:
            <Link aria-label={`Suggest concepts for ${nameAndKey}`} to={graphPath(graph, `classify?entity=${id}`)}>
              Suggest concepts
            </Link>
          </li>
        )}
      </ul>
      {canEdit && (
        <div className="row">
          <ActionButton aria-label={`Edit ${nameAndKey}`} inactive={busy} onClick={() => run(edit)}>
            Edit
          </ActionButton>
          <ActionButton
            className="danger"
            aria-label={`Delete ${nameAndKey}`}
            inactive={busy}
            onClick={ignoringDoubleClick(() => run(remove))}
          >
            Delete
          </ActionButton>
        </div>
      )}
      <Failure error={error} retry={retry} />
    </li>
  );
}
