import { type ReactNode, useId, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { type FindingRowFragment, MendFindingDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { textEditorPage } from "../browse/edits/useLinkedEditor";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { ConceptLink } from "../ui/concepts";
import { QueueingJob } from "../ui/jobs";
import { Failure } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";
import { FINDING_NAMES } from "./finding-names";

/** These findings have no remedy, so their rows link to the editor of texts, with this label. */
const WRITE_LINKS: Partial<Record<FindingRowFragment["kind"], string>> = {
  MISSING_TRANSLATION: "Write the translation",
  MISSING_DEFINITION: "Write the definition",
};

export function FindingRow({ finding }: { finding: FindingRowFragment }): ReactNode {
  const { id, kind, message, remedy, language, concept } = finding;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const [jobId, setJobId] = useState<string>();
  const messageId = useId();

  async function mend(): Promise<void> {
    const { job } = await commitUndoable(MendFindingDocument, { input: { graph, findingId: id } });
    setJobId(job?.id);
  }

  return (
    <li>
      <div className="grow">
        <span id={messageId}>{message}</span>
        <small>
          {FINDING_NAMES[kind]} {concept && "· "}
          {concept && <ConceptLink concept={concept} />}
        </small>
      </div>
      {canEdit && remedy && (
        <ActionButton
          className="remedy"
          aria-describedby={messageId}
          inactive={busy}
          onClick={ignoringDoubleClick(() => run(mend))}
        >
          {remedy}
        </ActionButton>
      )}
      {canEdit && concept && WRITE_LINKS[kind] && (
        <Link
          className="button"
          aria-describedby={messageId}
          to={graphPath(graph, textEditorPage(concept.id, language))}
        >
          {WRITE_LINKS[kind]}
        </Link>
      )}
      <Failure error={error} retry={retry} />
      {jobId && (
        <div className="whole-line">
          <QueueingJob key={jobId} id={jobId} />
        </div>
      )}
    </li>
  );
}
