import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { ReleasesDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Empty, Pending } from "../ui/states";
import { UndoNotice } from "../ui/UndoNotice";
import { Comparison } from "./Comparison";
import { NewRelease } from "./NewRelease";
import { PublicAccess } from "./PublicAccess";
import { ReleaseRow } from "./ReleaseRow";
import { Webhooks } from "./Webhooks";

export function Releases(): ReactNode {
  const graph = useGraphKey();
  const { canEdit, isAdmin } = useAccess();
  const [params, changeUrl] = useUrlState();
  const after = params.get("older");
  const query = useLiveQuery(ReleasesDocument, { graph, after });
  const releases = query.data?.graph?.releases;
  const [isMaking, setMaking] = useState(false);

  return (
    <Page
      title="Releases"
      lead="A release is a named state of the taxonomy. Sites read the published one while you edit the draft."
      actions={
        canEdit && (
          <button className="primary" onClick={() => setMaking(true)}>
            New release
          </button>
        )
      }
    >
      <Pending of={query} />
      {releases?.totalCount === 0 && (
        <Empty title="There are no releases yet">{canEdit && "Make one when the draft is ready to be read."}</Empty>
      )}
      {releases && releases.totalCount > 0 && (
        <>
          <ul className="card rows wrapping" aria-label="Releases" hidden={releases.nodes.length === 0}>
            {releases.nodes.map((release) => (
              <ReleaseRow key={release.id} release={release} />
            ))}
          </ul>
          <Pager after={after} pageInfo={releases.pageInfo} onTurn={(older) => changeUrl({ older })} />
          <Comparison />
        </>
      )}
      {isAdmin && (
        <>
          <PublicAccess />
          <Webhooks />
        </>
      )}
      <UndoNotice />
      {isMaking && <NewRelease onClose={() => setMaking(false)} />}
    </Page>
  );
}
