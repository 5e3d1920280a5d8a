import type { ReactNode } from "react";
import { FindingsDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { kindAmong, KindFilter } from "../ui/KindFilter";
import { Page } from "../ui/Page";
import { Pager } from "../ui/Pager";
import { Empty, Pending } from "../ui/states";
import { UndoNotice } from "../ui/UndoNotice";
import { FINDING_NAMES } from "./finding-names";
import { FindingRow } from "./FindingRow";

export function Quality(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const kind = kindAmong(FINDING_NAMES, params.get("kind"));
  const after = params.get("after");
  const query = useLiveQuery(FindingsDocument, { graph, kind, after });
  const report = query.data?.graph?.quality;

  return (
    <Page title="Quality" lead="What you may want to mend in the draft before a release.">
      <Pending of={query}>Checking the draft…</Pending>
      {report?.counts.length === 0 && <Empty title="Nothing to mend">The draft passes every check.</Empty>}
      {report && report.counts.length > 0 && (
        <>
          <KindFilter
            counts={report.counts}
            names={FINDING_NAMES}
            chosen={kind}
            onChoose={(kind) => changeUrl({ kind, after: null })}
          />
          {report.findings.nodes.length === 0 ? (
            <p className="muted">No finding is left here.</p>
          ) : (
            <ul className="card rows wrapping" aria-label="Findings">
              {report.findings.nodes.map((finding) => (
                <FindingRow key={finding.id} finding={finding} />
              ))}
            </ul>
          )}
          <Pager after={after} pageInfo={report.findings.pageInfo} onTurn={(after) => changeUrl({ after })} />
        </>
      )}
      <UndoNotice />
    </Page>
  );
}
