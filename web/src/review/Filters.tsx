import { type ReactNode, useState } from "react";
import type { QueueFilter, QueueOrder, ReviewStatus, SuggestionKind } from "../api/generated/graphql";
import { useUrlState } from "../api/routes";
import { KINDS } from "../suggest/kinds";
import { ConceptPicker, picked } from "../ui/concepts";
import { Field, FormDialog } from "../ui/forms";

const KIND_TITLES = Object.fromEntries(Object.entries(KINDS).map(([kind, { title }]) => [kind, title]));

/** By URL parameter: its title, and the title of each value. The first value is the default. */
const CHOICES: Record<string, [string, Record<string, string>]> = {
  kind: ["Kind", { "": "All", ...KIND_TITLES }],
  status: ["Status", { "": "Pending", APPROVED: "Approved", REJECTED: "Rejected", SUPERSEDED: "Superseded" }],
  min: ["Confidence", { "": "Any", "0.3": "30% or more", "0.5": "50% or more", "0.8": "80% or more" }],
  order: ["Order", { "": "Surest first", LEAST_SURE_FIRST: "Least sure first", OLDEST_FIRST: "Oldest first" }],
};

export function queueView(params: URLSearchParams): { filter: QueueFilter; order: QueueOrder; after: string | null } {
  const status = (params.get("status") ?? "PENDING") as ReviewStatus;
  return {
    filter: {
      status,
      kind: params.get("kind") as SuggestionKind | null,
      minConfidence: Number(params.get("min")),
      jobId: params.get("job"),
      subtreeId: params.get("subtree"),
      bestOnly: status === "PENDING",
    },
    order: (params.get("order") ?? "SUREST_FIRST") as QueueOrder,
    after: params.get("after"),
  };
}

export function Filters(): ReactNode {
  const [params, changeUrl] = useUrlState();
  const [isPicking, setPicking] = useState(false);
  const change = (name: string, value: string | null): void => changeUrl({ [name]: value, after: null });
  return (
    <div className="row bottom filters">
      {Object.entries(CHOICES).map(([name, [title, values]]) => (
        <Field key={name} label={title}>
          <select value={params.get(name) ?? ""} onChange={({ target }) => change(name, target.value)}>
            {Object.entries(values).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </Field>
      ))}
      {params.has("subtree") ? (
        <button onClick={() => change("subtree", null)}>Show all branches</button>
      ) : (
        <button onClick={() => setPicking(true)}>Keep to a branch…</button>
      )}
      {params.has("job") && <button onClick={() => change("job", null)}>Show all jobs</button>}
      {isPicking && (
        <FormDialog
          title="Keep to a branch"
          verb="Filter"
          submit={(field) => Promise.resolve(field("top")).then((id) => change("subtree", picked(id)))}
          onClose={() => setPicking(false)}
        >
          <ConceptPicker name="top" label="Top of the branch" />
        </FormDialog>
      )}
    </div>
  );
}
