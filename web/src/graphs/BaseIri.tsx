import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit } from "../api/actions";
import { BaseIriDocument, SetBaseIriDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import { Pending } from "../ui/states";

export function BaseIri(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useLiveQuery(BaseIriDocument, { graph });
  const baseIri = query.data?.graph?.baseIri;
  const [isOpen, setOpen] = useState(false);

  return (
    <section className="card stack" aria-label="Base IRI">
      <div className="row">
        <div className="grow">
          <h2>Base IRI</h2>
          {baseIri && <code>{baseIri}</code>}
          <p className="muted">
            Followed by a key, it is a concept’s IRI, by which other vocabularies can refer to it.
          </p>
        </div>
        {canEdit && query.data && <button onClick={() => setOpen(true)}>Set the base IRI</button>}
      </div>
      <Pending of={query} />
      {isOpen && (
        <FormDialog
          title="Set the base IRI"
          verb="Save"
          submit={(field) => commit(SetBaseIriDocument, { input: { graph, baseIri: field("baseIri") } })}
          onClose={() => setOpen(false)}
        >
          <p>It holds for the releases too, and History cannot undo it. An empty box removes it.</p>
          <Field label="Base IRI (such as https://example.com/categories/)">
            <input name="baseIri" autoComplete="off" autoCapitalize="none" defaultValue={baseIri ?? ""} />
          </Field>
        </FormDialog>
      )}
    </section>
  );
}
