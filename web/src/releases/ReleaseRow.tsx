import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { download, TAXONOMY_FORMATS } from "../api/download";
import { PublishReleaseDocument, type ReleaseRowFragment, WithdrawReleaseDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { confirmed } from "../ui/Confirmation";
import { counted, dateAndTime } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { RadioGroup } from "../ui/forms";
import { Failure } from "../ui/states";
import { commitUndoable } from "../ui/UndoNotice";

export function ReleaseRow({ release }: { release: ReleaseRowFragment }): ReactNode {
  const { name, notes, conceptCount, createdAt, publishedAt, isPublished, isWithdrawn } = release;
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const [isExporting, setExporting] = useState(false);
  const facts = [
    counted(conceptCount, "concept"),
    `Made ${dateAndTime(createdAt)}`,
    publishedAt && `${isPublished ? "Published" : "Last published"} ${dateAndTime(publishedAt)}`,
  ];

  async function withdraw(): Promise<void> {
    const effect = "Viewers and the public can no longer read it, until you publish it again.";
    const fallback = "Sites get the release that was published before it, if there is one.";
    const text = isPublished ? `${effect} ${fallback}` : effect;
    if (await confirmed({ title: `Withdraw the release “${name}”?`, text, verb: "Withdraw" }))
      await commitUndoable(WithdrawReleaseDocument, { input: { graph, name } });
  }

  return (
    <li>
      <div className="grow">
        <b>{name}</b> {isPublished && <span className="badge good">Published</span>}
        {isWithdrawn && <span className="badge warn">Withdrawn</span>}
        {notes && <p className="description">{notes}</p>}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <div className="row">
        {canEdit && !isPublished && (
          <ActionButton
            aria-label={`Publish ${name}`}
            inactive={busy}
            onClick={() => run(() => commitUndoable(PublishReleaseDocument, { input: { graph, name } }))}
          >
            Publish
          </ActionButton>
        )}
        {canEdit && publishedAt && !isWithdrawn && (
          <ActionButton aria-label={`Withdraw ${name}`} inactive={busy} onClick={() => run(withdraw)}>
            Withdraw
          </ActionButton>
        )}
        <button aria-label={`Export ${name}`} onClick={() => setExporting(true)}>
          Export
        </button>
      </div>
      <Failure error={error} retry={retry} />
      {isExporting && (
        <FormDialog
          title={`Export the release “${name}”`}
          verb="Export"
          submit={(field) => download(graph, field("format"), { release: name })}
          onClose={() => setExporting(false)}
        >
          <RadioGroup
            name="format"
            label="Format"
            initial="csv"
            options={Object.entries(TAXONOMY_FORMATS).map(([value, label]) => ({ value, label }))}
          />
        </FormDialog>
      )}
    </li>
  );
}
