import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { MergeEntitiesDocument, type WholeEntityFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { GoAhead, MeanwhileNotice } from "../editing/MeanwhileNotice";
import { useSeen } from "../editing/useSeen";
import { excluding } from "../ui/ConceptPicker";
import { EntityPicker, pickedEntity } from "../ui/EntityPicker";
import { FormDialog } from "../ui/FormDialog";
import type { ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { FactList } from "./EntityFacts";

interface MergeEntityProps {
  opened: { entity: WholeEntityFragment; revision: number };
  latest?: { entity: WholeEntityFragment | null; revision: number } | null;
  onClose: () => void;
}

export function MergeEntity({ opened, latest, onClose }: MergeEntityProps): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const seen = useSeen<NonNullable<typeof latest>>(opened, latest?.entity === null ? null : latest);
  const entity = seen.current.entity ?? opened.entity;
  const state = JSON.stringify(entity);

  async function merge(field: ReadField): Promise<void> {
    const intoId = pickedEntity(field("into"));
    const input = { entityId: entity.id, intoId, seenRevision: seen.current.revision };
    await seen.save(() => commitUndoable(MergeEntitiesDocument, { input }));
    await navigate(graphPath(graph, `entities/${intoId}`));
  }
  return (
    <FormDialog
      title={`Merge “${entity.name}”`}
      verb="Merge"
      disabled={seen.isDeleted}
      submit={merge}
      onClose={onClose}
    >
      {seen.isDeleted && (
        <MeanwhileNotice title="This entity has been deleted or merged">
          <p>If that change is undone in History, you can go on.</p>
        </MeanwhileNotice>
      )}
      {!seen.isDeleted && state !== JSON.stringify(opened.entity) && (
        <MeanwhileNotice title="This entity was changed while you were choosing" news={state}>
          <p className="description">{entity.description}</p>
          <FactList entity={entity} />
          <GoAhead key={state} />
        </MeanwhileNotice>
      )}
      <p className="muted">
        The other entity stays. It takes this name as an alias, and gains this one’s ids, concepts, relations and
        mentions. Where both have a description or a value, it keeps its own.
      </p>
      <EntityPicker
        name="into"
        label="Merge into"
        objection={excluding([entity], "An entity cannot be merged into itself.")}
      />
    </FormDialog>
  );
}
