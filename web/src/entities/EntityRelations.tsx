import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import {
  type DeclaredRelationFragment,
  EntityRelationsDocument,
  RelateEntitiesDocument,
  UnrelateEntitiesDocument,
} from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { InContext } from "../documents/MentionList";
import { RelationChoice } from "../properties/RelationChoice";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { excluding } from "../ui/ConceptPicker";
import { EntityPicker, pickedEntity } from "../ui/EntityPicker";
import { FormDialog } from "../ui/FormDialog";
import { Pager } from "../ui/Pager";
import { Failure, Pending } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";
import { EntityLink, type NamedEntity } from "./EntityLink";

/** An entity's links to others, each with the words that it rests on. */
export function EntityRelations({ entity }: { entity: NamedEntity }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [after, setAfter] = useState<string | null>(null);
  const [isAdding, setAdding] = useState(false);
  const query = useLiveQuery(EntityRelationsDocument, { graph, id: entity.id, after });
  const { run, busy, error, retry } = useAction();
  const read = query.data?.graph;
  const relations = read?.entity?.relations;
  const types = read?.entityRelationTypes ?? [];
  const unlink = (type: string, otherId: string): Promise<unknown> =>
    commitUndoable(UnrelateEntitiesDocument, {
      input: { entityId: entity.id, type, otherId, seenRevision: read?.revision },
    });

  return (
    <section className="card stack" aria-label="Relations">
      <div className="row">
        <h2 className="grow">
          Relations {relations && <span className="badge">{relations.totalCount.toLocaleString()}</span>}
        </h2>
        {canEdit && types.length > 0 && <button onClick={() => setAdding(true)}>Add a relation</button>}
      </div>
      <Pending of={query} />
      {read && types.length === 0 && (
        <p className="muted">
          The graph declares no relation type for entities.{" "}
          {canEdit && <Link to={graphPath(graph, "attributes")}>Declare one</Link>}
        </p>
      )}
      {types.length > 0 && relations?.totalCount === 0 && <p className="muted">This entity is linked to no other.</p>}
      <ul className="rows wrapping entity-relations" aria-label="Its relations" hidden={!relations?.nodes.length}>
        {relations?.nodes.map(({ name, entity: other, evidence }) => (
          <li key={`${name} ${other.id}`}>
            <span>
              <span className="muted">{name}</span> <EntityLink entity={other} />
            </span>
            {evidence ? <InContext of={evidence} /> : <span className="grow" />}
            {canEdit && (
              <ActionButton
                aria-label={`Remove the link “${name}” to ${other.name}`}
                inactive={busy}
                onClick={ignoringDoubleClick(() => run(() => unlink(name, other.id)))}
              >
                Remove
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
      {relations && <Pager after={after} pageInfo={relations.pageInfo} onTurn={setAfter} />}
      <Failure error={error} retry={retry} />
      {isAdding && <AddRelation entity={entity} types={types} onClose={() => setAdding(false)} />}
    </section>
  );
}

interface AddRelationProps {
  entity: NamedEntity;
  types: DeclaredRelationFragment[];
  onClose: () => void;
}

/** It overwrites nothing, so it names no revision, and is safe to repeat. */
function AddRelation({ entity, types, onClose }: AddRelationProps): ReactNode {
  return (
    <FormDialog
      title={`Link “${entity.name}” to another entity`}
      verb="Add"
      submit={async (field) =>
        commitUndoable(RelateEntitiesDocument, {
          input: { entityId: entity.id, type: field("type"), otherId: pickedEntity(field("other")) },
        })
      }
      onClose={onClose}
    >
      <RelationChoice types={types} />
      <EntityPicker
        name="other"
        label="Other entity"
        objection={excluding([entity], "An entity cannot be linked to itself.")}
      />
    </FormDialog>
  );
}
