import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useAccess } from "../api/access";
import { commit } from "../api/actions";
import { DeleteGraphDocument, KeysOfGraphDocument, type KeysOfGraphQuery } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { Pending } from "../ui/states";

const namesInForce = ({ apiKeys }: KeysOfGraphQuery): string[] =>
  apiKeys.nodes.filter(({ revokedAt }) => !revokedAt).map(({ name }) => name);

export function DeleteGraph({ onClose }: { onClose: () => void }): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const ownKey = useAccess().key?.name;
  const query = useLiveQuery(KeysOfGraphDocument, { graph });
  const keys = query.data && namesInForce(query.data);

  async function remove(field: ReadField): Promise<void> {
    if (field("key") !== graph) throw new Error("That is not the graph's key.");
    // Making a key is no change to the graph, so this page does not hear of it.
    const { data } = (await query.refetch()) as { data: KeysOfGraphQuery };
    if (namesInForce(data).some((name) => !keys?.includes(name)))
      throw new Error("Nothing was deleted, because the graph has another API key now. Read the list, and try again.");
    await commit(DeleteGraphDocument, { graph });
    await navigate("/");
  }

  return (
    <FormDialog title="Delete this graph" verb="Delete" danger disabled={!keys} submit={remove} onClose={onClose}>
      <p>Its history and models go too. This cannot be undone.</p>
      {!keys && <Pending of={query} />}
      {keys?.length === 0 && <p className="muted">No API key is for this graph alone, so none is revoked.</p>}
      {keys && keys.length > 0 && (
        <div className="notice stack">
          <p>
            These API keys are for this graph alone. They are revoked, and restoring an archive does not bring them
            back.
          </p>
          <ul className="chips" aria-label="Keys to be revoked">
            {keys.map((name) => (
              <li key={name}>
                {name}
                {name === ownKey && " (the one that you are using)"}
              </li>
            ))}
          </ul>
        </div>
      )}
      <Field label={`Type “${graph}” to confirm`}>
        <input name="key" autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
