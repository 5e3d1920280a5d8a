import type { ReactNode } from "react";
import { useAction } from "../api/actions";
import { download } from "../api/download";
import { ReleaseNamesDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { ActionButton } from "../ui/ActionButton";
import { Field } from "../ui/forms";
import { Failure, Pending } from "../ui/states";
import { Diff } from "./Diff";

/** Chooses the two sides of a diff. At first they are the published release, or else the newest, and the draft. */
export function Comparison(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const query = useLiveQuery(ReleaseNamesDocument, { graph });
  const saving = useAction();
  const names = query.data?.graph?.releases.nodes.map(({ name }) => name) ?? [];
  const from = params.get("from") ?? query.data?.graph?.publishedRelease?.name ?? names.at(0);
  const to = params.get("to");
  if (!query.data || from === undefined) return <Pending of={query} />;

  // A link may name a release that has been undone since. The diff then says so.
  const options = [...new Set([...names, from, to ?? from])].map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
  const choose = (side: "from" | "to", name: string): void => changeUrl({ [side]: name, kind: null, after: null });
  const save = (): Promise<void> => download(graph, "diff", { from, ...(to && { release: to }) });

  return (
    <section className="card stack" aria-label="Compare">
      <h2>Compare</h2>
      <div className="row bottom">
        <Field label="From">
          <select value={from} onChange={({ target }) => choose("from", target.value)}>
            {options}
          </select>
        </Field>
        <Field label="To">
          <select value={to ?? ""} onChange={({ target }) => choose("to", target.value)}>
            <option value="">The draft</option>
            {options}
          </select>
        </Field>
        <ActionButton inactive={saving.busy} onClick={() => saving.run(save)}>
          Download as a sheet
        </ActionButton>
      </div>
      <Failure error={saving.error} retry={saving.retry} />
      {/* With a key, so that one pair's differences are never shown under another's names. */}
      <Diff key={JSON.stringify([from, to])} from={from} to={to} />
    </section>
  );
}
