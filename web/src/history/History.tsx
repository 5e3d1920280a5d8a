import { type ReactNode, useCallback } from "react";
import { readOnce } from "../api/client";
import { ChangesOfConceptDocument, ChangesOfGraphDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { SearchForm } from "../ui/SearchForm";
import { Page } from "../ui/Shell";
import { Pending } from "../ui/states";
import { ChangeItem } from "./ChangeItem";
import { type ReadChanges, useChanges } from "./useChanges";

export function History(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const search = params.get("search");
  const read = useCallback<ReadChanges>(
    async (page) => (await readOnce(ChangesOfGraphDocument, { graph, search, ...page })).graph?.changes,
    [graph, search],
  );

  return (
    <Page title="History" lead="Every write is a change. Open one to see what it touched, before and after.">
      <SearchForm
        label="Search the history"
        placeholder="A concept, a person, a key or a revision"
        search={search}
        onSearch={(search) => change({ search })}
      />
      <section className="card stack" aria-label="Changes">
        <ChangeList key={search} read={read} pageSize={20} none={search ? "No change matches." : undefined} />
      </section>
    </Page>
  );
}

/** The changes that touched one concept. */
export function ConceptChanges({ id }: { id: string }): ReactNode {
  const read = useCallback<ReadChanges>(
    async (page) => {
      const { node } = await readOnce(ChangesOfConceptDocument, { id, ...page });
      return node?.__typename === "Concept" ? node.changes : undefined;
    },
    [id],
  );
  return <ChangeList key={id} read={read} pageSize={5} />;
}

interface ChangeListProps {
  read: ReadChanges;
  pageSize: number;
  none?: string;
}

function ChangeList({ read, pageSize, none = "Nothing has happened yet." }: ChangeListProps): ReactNode {
  const list = useChanges(read, pageSize);
  if (!list.data) return <Pending of={list} />;
  const { changes, totalCount, hasOlder } = list.data;
  return (
    <>
      <ul className="rows history" hidden={totalCount === 0}>
        {changes.map((change) => (
          <ChangeItem key={change.id} change={change} />
        ))}
      </ul>
      <Pending of={list} />
      <div className="row">
        <span role="status" className="grow muted">
          {hasOlder && `${changes.length.toLocaleString()} of `}
          {totalCount === 0 ? none : counted(totalCount, "change")}
        </span>
        {hasOlder && (
          <ActionButton inactive={list.loading} onClick={list.showOlder}>
            Show older
          </ActionButton>
        )}
      </div>
    </>
  );
}
