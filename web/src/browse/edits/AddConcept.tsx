import { type ReactNode, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { readOnce } from "../../api/client";
import { ConceptByKeyDocument, CreateConceptDocument, UpdateConceptDocument } from "../../api/generated/graphql";
import { graphPath, useGraphKey } from "../../api/routes";
import { FormDialog } from "../../ui/FormDialog";
import { Field, type ReadField } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { Fate } from "./Meanwhile";
import { Namesake } from "./Namesake";
import type { Edit } from "./useEdit";

export function AddChild({ edit }: { edit: Edit }): ReactNode {
  return <AddConcept parentEdit={edit} onClose={edit.close} />;
}

export function AddRoot({ onClose }: { onClose: () => void }): ReactNode {
  return <AddConcept onClose={onClose} />;
}

function AddConcept({ parentEdit, onClose }: { parentEdit?: Edit; onClose: () => void }): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const parent = parentEdit?.concept;
  const [typedLabel, setTypedLabel] = useState("");
  // Every try sends the same key, which the server gives to one concept only.
  const [key] = useState(randomKey);
  const hasTried = useRef(false);

  async function submit(field: ReadField): Promise<void> {
    const texts = { label: field("label"), definition: field("definition") };
    let conceptId = hasTried.current ? await idOfKey(graph, key) : undefined;
    hasTried.current = true;
    if (conceptId) {
      // An earlier try went through, though its answer was lost. What was typed may have been corrected since.
      await commitUndoable(UpdateConceptDocument, { input: { conceptId, ...texts } });
    } else {
      const input = { graph, key, ...texts, parentIds: parent && [parent.id] };
      conceptId = (await commitUndoable(CreateConceptDocument, { input })).concept?.id;
    }
    await navigate(graphPath(graph, `browse/${conceptId}`));
  }

  return (
    <FormDialog
      title={parent ? `Add a concept under “${parent.label}”` : "Add a root"}
      verb="Add"
      disabled={Boolean(parentEdit?.fate)}
      submit={submit}
      onClose={onClose}
    >
      {parentEdit && <Fate edit={parentEdit} />}
      <Field label="Label">
        <input name="label" required autoComplete="off" onChange={({ target }) => setTypedLabel(target.value)} />
      </Field>
      <Namesake label={typedLabel} parent={parent} ownKey={key} />
      <Field label="Definition">
        <textarea name="definition" rows={3} />
      </Field>
    </FormDialog>
  );
}

async function idOfKey(graph: string, key: string): Promise<string | undefined> {
  const data = await readOnce(ConceptByKeyDocument, { graph, key });
  return data.graph?.concept?.id;
}

/** A UUID, like the keys that the server makes. A page served over plain HTTP has no `crypto.randomUUID`. */
function randomKey(): string {
  const hexDigit = (): string => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replaceAll("x", hexDigit);
}
