import { type ReactNode, useCallback } from "react";
import { readOnce } from "../api/client";
import { ChangesOfConceptDocument, ChangesOfGraphDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { Page } from "../ui/Page";
import { SearchForm } from "../ui/SearchForm";
import { Pending } from "../ui/states";
import { ChangeItem } from "./ChangeItem";
import { type ReadChanges, useChanges } from "./useChanges";

const GRAPH_PAGE_SIZE = 20;
const CONCEPT_PAGE_SIZE = 5;

export function History(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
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
        onSearch={(search) => changeUrl({ search })}
      />
      <section className="card stack" aria-label="Changes">
        <ChangeList
          key={search}
          read={read}
          pageSize={GRAPH_PAGE_SIZE}
          emptyText={search ? "No change matches." : undefined}
        />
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
  return <ChangeList key={id} read={read} pageSize={CONCEPT_PAGE_SIZE} />;
}

interface ChangeListProps {
  read: ReadChanges;
  pageSize: number;
  emptyText?: string;
}

function ChangeList({ read, pageSize, emptyText = "Nothing has happened yet." }: ChangeListProps): ReactNode {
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
          {totalCount === 0 ? emptyText : counted(totalCount, "change")}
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
