import { type ReactNode, useState } from "react";
import type { QueueFilter, QueueOrder, ReviewStatus, SuggestionKind } from "../api/generated/graphql";
import { useUrlState } from "../api/routes";
import { SUGGESTION_KINDS } from "../suggest/kinds";
import { ConceptPicker, picked } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";

const KIND_TITLES = Object.fromEntries(Object.entries(SUGGESTION_KINDS).map(([kind, { title }]) => [kind, title]));

interface Filter {
  title: string;
  /** The title of each value. The empty value is the default. */
  values: Record<string, string>;
}

/** By URL parameter. */
const FILTERS: Record<string, Filter> = {
  kind: { title: "Kind", values: { "": "All", ...KIND_TITLES } },
  status: {
    title: "Status",
    values: { "": "Pending", APPROVED: "Approved", REJECTED: "Rejected", SUPERSEDED: "Superseded" },
  },
  min: { title: "Confidence", values: { "": "Any", "0.3": "30% or more", "0.5": "50% or more", "0.8": "80% or more" } },
  order: {
    title: "Order",
    values: { "": "Surest first", LEAST_SURE_FIRST: "Least sure first", OLDEST_FIRST: "Oldest first" },
  },
};

/** What the filters of a URL select. */
export function queueFilter(params: URLSearchParams): QueueFilter {
  const status = (params.get("status") ?? "PENDING") as ReviewStatus;
  return {
    status,
    kind: params.get("kind") as SuggestionKind | null,
    minConfidence: Number(params.get("min")),
    jobId: params.get("job"),
    target: params.get("target"),
    subtreeId: params.get("subtree"),
    bestOnly: status === "PENDING",
  };
}

/** What spot checks have drawn, whatever the confidences have become since, and even where a rival is surer now. */
export function sampleWithin(filter: QueueFilter): QueueFilter {
  return { ...filter, minConfidence: 0, bestOnly: false, inSpotCheck: true };
}

/** The variables of the queue's query that a URL asks for. */
export function queueView(params: URLSearchParams): { filter: QueueFilter; order: QueueOrder; after: string | null } {
  const filter = queueFilter(params);
  return {
    filter: params.has("sample") ? sampleWithin(filter) : filter,
    order: (params.get("order") ?? "SUREST_FIRST") as QueueOrder,
    after: params.get("after"),
  };
}

export function Filters(): ReactNode {
  const [params, changeUrl] = useUrlState();
  const [isPicking, setPicking] = useState(false);
  const setFilter = (name: string, value: string | null): void => changeUrl({ [name]: value, after: null });
  return (
    <div className="row bottom filters">
      {Object.entries(FILTERS).map(([name, { title, values }]) => (
        <Field key={name} label={title}>
          <select value={params.get(name) ?? ""} onChange={({ target }) => setFilter(name, target.value)}>
            {Object.entries(values).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </Field>
      ))}
      {params.has("subtree") ? (
        <button onClick={() => setFilter("subtree", null)}>Show all branches</button>
      ) : (
        <button onClick={() => setPicking(true)}>Keep to a branch…</button>
      )}
      {params.has("target") && <button onClick={() => setFilter("target", null)}>Show all targets</button>}
      {params.has("job") && <button onClick={() => setFilter("job", null)}>Show all jobs</button>}
      {params.has("sample") && <button onClick={() => setFilter("sample", null)}>Leave the sample</button>}
      {isPicking && (
        <FormDialog
          title="Keep to a branch"
          verb="Filter"
          submit={(field) => Promise.resolve(field("top")).then((id) => setFilter("subtree", picked(id)))}
          onClose={() => setPicking(false)}
        >
          <ConceptPicker name="top" label="Top of the branch" />
        </FormDialog>
      )}
    </div>
  );
}
