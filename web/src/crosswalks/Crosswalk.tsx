import { type ReactNode, useEffect, useState } from "react";
import { Link, useParams } from "react-router";
import { useAccess } from "../api/access";
import { CrosswalkProgressDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { FollowChanges } from "../graphs/FollowChanges";
import { BulkApproval } from "../review/BulkApproval";
import { forgetEarlierDecisions, undoLatest, useLine } from "../review/line";
import { LineStatus, savingText } from "../review/LineStatus";
import { UndoButton } from "../review/UndoButton";
import { useKeys } from "../review/useKeys";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Page } from "../ui/Page";
import { Empty, Failure, Loading, Pending } from "../ui/states";
import type { OutlineNode } from "./outline";
import { ProposeGaps } from "./ProposeGaps";
import { readRescoredSoon } from "./rescoring";
import { SideBySide } from "./SideBySide";
import { StartMapping } from "./StartMapping";
import { useOutline } from "./useOutline";
import { conceptKeyOfRow, useSourceList } from "./useSourceList";

export function Crosswalk(): ReactNode {
  const { target = "" } = useParams();
  return <CrosswalkTo key={target} target={target} />;
}

function CrosswalkTo({ target }: { target: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [params] = useUrlState();
  const line = useLine();
  useEffect(() => forgetEarlierDecisions(), []);
  // As each decision or undo is answered.
  useEffect(() => (line.unsaved > 0 ? readRescoredSoon : undefined), [line.unsaved]);

  const query = useLiveQuery(CrosswalkProgressDocument, { graph, target });
  const { crosswalk, revision = 0, outline } = query.data?.graph ?? {};
  const source = useOutline(graph, crosswalk ? outline?.digest : undefined);
  const other = useOutline(target, crosswalk?.target?.revision);
  const list = useSourceList(source.outline, crosswalk, revision, line);

  const [dialog, setDialog] = useState<"start" | "bulk" | { branch: OutlineNode }>();
  const [gapKeys, setGapKeys] = useState<string[]>();
  const [gapJobId, setGapJobId] = useState<string>();
  const close = (): void => setDialog(undefined);
  const undo = (): void => list.returnTo(undoLatest().then((rowId) => rowId && conceptKeyOfRow(rowId)));
  const canSuggest = canEdit && Boolean(crosswalk?.target);
  const canApprove = canEdit && Boolean(crosswalk?.waiting);
  useKeys({ u: { act: undo }, b: canApprove && { act: () => setDialog("bulk") } });

  if (crosswalk === null)
    return (
      <Page title="Crosswalks">
        <Empty title={`There is no other graph “${target}”`}>
          <Link to={graphPath(graph, "crosswalks")}>See this graph’s crosswalks</Link>
        </Empty>
      </Page>
    );
  const gaps = list.keysIn("gap");
  const actions = canEdit && crosswalk && (
    <>
      {canSuggest && <button onClick={() => setDialog("start")}>Suggest mappings</button>}
      {canSuggest && gaps.length > 0 && (
        <button onClick={() => setGapKeys(gaps)}>Propose {counted(gaps.length, "gap")}</button>
      )}
      {canApprove && (
        <button onClick={() => setDialog("bulk")}>
          Approve in bulk <kbd>b</kbd>
        </button>
      )}
      <UndoButton line={line} onUndo={undo} />
    </>
  );
  const branch = typeof dialog === "object" ? dialog.branch : undefined;
  const jobId = params.get("job");
  return (
    <Page title={`${graph} to ${target}`} actions={actions}>
      <Pending of={query} />
      <Failure error={source.error} retry={source.retry} />
      <Failure error={other.error} retry={other.retry} />
      {crosswalk?.target === null && (
        <p className="notice">The graph “{target}” has been deleted, so every mapping to it is broken.</p>
      )}
      {jobId && <QueueingJob key={jobId} id={jobId} isQuietOnSuccess />}
      {crosswalk && !source.outline && !source.error && <Loading />}
      {crosswalk && source.outline && (
        <SideBySide
          crosswalk={crosswalk}
          list={list}
          targetOutline={other.outline}
          line={line}
          onApproveBranch={(node) => setDialog({ branch: node })}
          onProposeGap={(key) => setGapKeys([key])}
        />
      )}
      {/* These come and go, so they stand below the trees, which they would otherwise shift. */}
      <div className="stack outcome">
        <LineStatus line={line} />
        {gapJobId && <QueueingJob key={gapJobId} id={gapJobId} graph={target} />}
        {!line.report && <p className={line.unsaved > 0 ? "muted saving" : "muted"}>{savingText(line)}</p>}
      </div>
      {crosswalk?.target && (
        <FollowChanges key={crosswalk.target.id} graph={target} revision={crosswalk.target.revision} />
      )}
      {dialog === "start" && <StartMapping target={target} onClose={close} />}
      {(dialog === "bulk" || branch) && (
        <BulkApproval
          filter={{ kind: "MAPPING", target, subtreeId: branch?.id, status: "PENDING", bestOnly: true }}
          queueParams={new URLSearchParams({ kind: "MAPPING", target, ...(branch && { subtree: branch.id }) })}
          title={branch && `Approve in “${branch.label}” and below`}
          onClose={close}
        />
      )}
      {gapKeys && (
        <ProposeGaps
          target={target}
          concepts={gapKeys.flatMap((key) => source.outline?.byKey.get(key) ?? [])}
          onStarted={setGapJobId}
          onClose={() => setGapKeys(undefined)}
        />
      )}
    </Page>
  );
}
