import type { ReactNode } from "react";
import { DiffDocument, type DiffKind, type DiffRowFragment } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Differences } from "../history/Differences";
import { kindAmong, KindFilter } from "../ui/KindFilter";
import { Pager } from "../ui/Pager";
import { Pending } from "../ui/states";

const DIFF_NAMES: Record<DiffKind, string> = {
  ADDED: "Added",
  REMOVED: "Removed",
  MERGED: "Merged",
  DEPRECATED: "Deprecated",
  REINSTATED: "Reinstated",
  RENAMED: "Renamed",
  MOVED: "Moved",
  TEXTS_CHANGED: "Texts changed",
  ATTRIBUTES_CHANGED: "Attributes changed",
  RELATIONS_CHANGED: "Relations changed",
  MAPPINGS_CHANGED: "Mappings changed",
  SLUG_CHANGED: "Slug changed",
  REORDERED: "Reordered",
};

/** Of a concept that came or went, every field differs. Its place says enough. */
const CAME_OR_WENT: DiffKind[] = ["ADDED", "REMOVED", "MERGED"];

/** What differs between two releases. With no `to`, the new side is the draft. */
export function Diff({ from, to }: { from: string; to: string | null }): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const kind = kindAmong(DIFF_NAMES, params.get("kind"));
  const after = params.get("after");
  const query = useLiveQuery(DiffDocument, { graph, from, to, kind, after });
  const diff = query.data?.graph?.diff;

  if (!diff) return <Pending of={query}>Comparing…</Pending>;
  if (diff.counts.length === 0)
    return (
      <p role="status" className="muted">
        No concept differs.
      </p>
    );
  return (
    <>
      <KindFilter
        counts={diff.counts}
        names={DIFF_NAMES}
        chosen={kind}
        onChoose={(kind) => changeUrl({ kind, after: null })}
      />
      <ul className="rows" aria-label="Differences">
        {diff.entries.nodes.map((entry) => (
          <DiffRow key={`${entry.kind} ${entry.key}`} entry={entry} />
        ))}
      </ul>
      <Pager after={after} pageInfo={diff.entries.pageInfo} onTurn={(after) => changeUrl({ after })} />
    </>
  );
}

function DiffRow({ entry }: { entry: DiffRowFragment }): ReactNode {
  const { kind, key, newKey, differences } = entry;
  const title = entry.label ?? "The roots";
  const parents = differences.find(({ name }) => name === "parent");
  const place = kind === "ADDED" ? parents?.after : parents?.before;
  return (
    <li>
      <div className="grow">
        <span className="badge">{DIFF_NAMES[kind]}</span> <b>{title}</b> {key && <code className="muted">{key}</code>}
        {CAME_OR_WENT.includes(kind) && place && place.length > 0 && (
          <span className="muted"> under {place.map((label) => `“${label}”`).join(", ")}</span>
        )}
        {newKey && newKey !== key && (
          <small>
            Use the key <code>{newKey}</code> instead.
          </small>
        )}
        {!CAME_OR_WENT.includes(kind) && <Differences title={title} differences={differences} />}
      </div>
    </li>
  );
}
