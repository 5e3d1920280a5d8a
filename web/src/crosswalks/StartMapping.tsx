import { skipToken, useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { commit } from "../api/actions";
import { GraphsToMapToDocument, ReleaseNamesDocument, SuggestMappingsDocument } from "../api/generated/graphql";
import { crosswalkPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { counted } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { Pending } from "../ui/states";

/** Starts the job, and goes to its crosswalk. Without a `target`, it asks for one. */
export function StartMapping({ target: given, onClose }: { target?: string; onClose: () => void }): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const [target, setTarget] = useState(given ?? "");
  const graphs = useLiveQuery(GraphsToMapToDocument, {});
  const others = graphs.data?.graphs.nodes.filter(({ key, conceptCount }) => key !== graph && conceptCount > 0);
  const names = useQuery(
    ReleaseNamesDocument,
    target ? { variables: { graph: target }, fetchPolicy: "no-cache" } : skipToken,
  );
  const releases = names.data?.graph?.releases.nodes ?? [];

  async function start(field: ReadField): Promise<void> {
    const { job } = await commit(SuggestMappingsDocument, {
      input: { graph, target, release: field("release") || null },
    });
    await navigate(`${crosswalkPath(graph, target)}?job=${encodeURIComponent(job?.id ?? "")}`);
  }
  return (
    <FormDialog
      title={`Map “${graph}” to ${given ? `“${given}”` : "another graph"}`}
      verb="Suggest mappings"
      submit={start}
      onClose={onClose}
    >
      <p>
        The model answers for each concept that has no mapping yet, or a broken one. Nothing is mapped until you approve
        it.
      </p>
      {!given && (
        <>
          <Field label="Target">
            <select required value={target} onChange={(event) => setTarget(event.target.value)}>
              <option value="">Choose a graph</option>
              {others?.map(({ key, conceptCount }) => (
                <option key={key} value={key}>
                  {key} ({counted(conceptCount, "concept")})
                </option>
              ))}
            </select>
          </Field>
          <Pending of={graphs} />
          {others?.length === 0 && (
            <p className="notice">
              No other graph has concepts. <Link to="/">Create one</Link>, and import the other taxonomy into it.
            </p>
          )}
        </>
      )}
      {releases.length > 0 && (
        <Field label="Release of the target">
          <select key={target} name="release">
            <option value="">Its draft</option>
            {releases.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      )}
    </FormDialog>
  );
}
