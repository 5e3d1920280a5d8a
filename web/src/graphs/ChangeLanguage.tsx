import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { commit } from "../api/actions";
import { ChangeGraphLanguageDocument, GraphSummaryDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";

export function ChangeLanguage(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const language = useQuery(GraphSummaryDocument, { variables: { graph } }).data?.graph?.language;
  const [isOpen, setOpen] = useState(false);

  async function change(field: ReadField): Promise<void> {
    await commit(ChangeGraphLanguageDocument, { graph, language: field("language").trim() });
  }

  return (
    <section className="card stack" aria-label="Language">
      <div className="row">
        <div className="grow">
          <h2>
            Language <span className="badge">{language}</span>
          </h2>
          <p className="muted">It chooses the labels that are shown, their order, and the pretrained models.</p>
        </div>
        {canEdit && <button onClick={() => setOpen(true)}>Change language</button>}
      </div>
      {isOpen && (
        <FormDialog title="Change the language" verb="Change" submit={change} onClose={() => setOpen(false)}>
          <p>No text is changed. Models of another language stop serving, so train again. History can undo this.</p>
          <Field label="Language (such as en, de or zh-TW)">
            <input name="language" required defaultValue={language} />
          </Field>
        </FormDialog>
      )}
    </section>
  );
}
