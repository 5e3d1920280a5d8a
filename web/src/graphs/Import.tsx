import { skipToken, useSubscription } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { JobStatusDocument } from "../api/generated/graphql";
import { MAX_SOURCE_LENGTH } from "../api/limits";
import { useGraphKey, useUrlState } from "../api/routes";
import { FileDrop } from "../ui/FileDrop";
import { Field } from "../ui/forms";
import { kindAmong } from "../ui/KindFilter";
import { NO_DECISIONS } from "./decisions";
import { FeedChoices, MappingChoices } from "./FeedChoices";
import { ImportOutcome, LISTING_PAGES } from "./ImportOutcome";
import { ImportTrial } from "./ImportTrial";
import { DeferredInput, Dropdown } from "./reading-inputs";
import { SourceList } from "./Sources";
import { IMPORT_KINDS, NO_UPLOAD, sendUpload, type Upload } from "./upload";

/** A file first gets a trial, which is a dry run. It is imported once the preview from that has been seen. */
export function Import(): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const kindInUrl = kindAmong(LISTING_PAGES, params.get("kind"));
  const [upload, setUpload] = useState<Upload>({ ...NO_UPLOAD, kind: kindInUrl ?? "taxonomy" });
  /** Each file that is chosen gets a trial of its own, which remembers nothing of the last. */
  const [filesChosen, setFilesChosen] = useState(0);
  /** The last import is kept, so that nothing has to be chosen or decided again if it is refused or cancelled. */
  const [sent, setSent] = useState<{ job: string; upload: Upload }>();
  const jobId = params.get("job");
  const changeUpload = (changes: Partial<Upload>): void => setUpload({ ...upload, ...changes });
  const changeSource = (source: string): void => changeUpload({ source, decisions: NO_DECISIONS });
  const isHandedBack = sent?.job === jobId && sent.upload === upload;
  useSubscription(
    JobStatusDocument,
    sent
      ? {
          variables: { id: sent.job },
          onData({ data }) {
            const status = data.data?.jobStatus.status;
            if (status === "FAILED" || status === "CANCELLED")
              setUpload((current) => (current.file ? current : sent.upload));
          },
        }
      : skipToken,
  );

  function choose(file: File): void {
    // Permission to remove concepts holds for one file only, and so do corrections. A mended file may have the same conflicts.
    const decisions = { each: upload.decisions.each };
    changeUpload({ file, prune: upload.prune && !upload.file, corrections: {}, declinedSource: undefined, decisions });
    setFilesChosen(filesChosen + 1);
  }

  async function importFile(confirmed: Upload, expectedRevision?: number): Promise<void> {
    const job = await sendUpload(graph, confirmed, { dryRun: false, expectedRevision });
    setSent({ job, upload: confirmed });
    changeUrl({ job, kind: kindAmong(LISTING_PAGES, upload.kind) });
    // Another file may have been chosen during the upload, and then stays.
    setUpload((current) => (current.file === upload.file ? { ...NO_UPLOAD, kind: current.kind } : current));
  }

  return (
    <section className="card stack">
      <h2>Import</h2>
      <div className="row bottom">
        <Field label="The file holds">
          <select
            value={upload.kind}
            onChange={({ target }) =>
              changeUpload({
                kind: target.value as Upload["kind"],
                prune: false,
                otherGraph: "",
                corrections: {},
                decisions: NO_DECISIONS,
              })
            }
          >
            {Object.entries(IMPORT_KINDS).map(([kind, { title }]) => (
              <option key={kind} value={kind}>
                {title}
              </option>
            ))}
          </select>
        </Field>
        {upload.kind === "taxonomy" && (
          <Field label="Source, to merge its updates">
            <DeferredInput
              placeholder="None"
              maxLength={MAX_SOURCE_LENGTH}
              value={upload.source}
              onDone={changeSource}
            />
          </Field>
        )}
        {upload.kind === "taxonomy" && !upload.source && (
          <div className="row">
            <label className="check">
              <input
                type="checkbox"
                checked={upload.replacesParents}
                onChange={({ target }) => changeUpload({ replacesParents: target.checked })}
              />
              Replace the parents of the file’s concepts
            </label>
            <label className="check">
              <input
                type="checkbox"
                checked={upload.prune}
                onChange={({ target }) => changeUpload({ prune: target.checked })}
              />
              Remove what the file no longer has
            </label>
          </div>
        )}
        {upload.kind === "terms" && (
          <label className="check">
            <input
              type="checkbox"
              checked={upload.nest}
              onChange={({ target }) => changeUpload({ nest: target.checked })}
            />
            Nest the terms under each other
          </label>
        )}
        {upload.kind === "entities" && (
          <Field label="Concepts of an entity found by key">
            <Dropdown
              choices={{ replace: "Replace them", add: "Add to them" }}
              value={upload.links}
              onChoose={(links) => changeUpload({ links })}
            />
          </Field>
        )}
      </div>
      {upload.kind === "entities" && <FeedChoices upload={upload} onChange={changeUpload} />}
      {upload.kind === "mappings" && <MappingChoices upload={upload} onChange={changeUpload} />}
      {upload.kind === "taxonomy" && <SourceList chosen={upload.source} onChoose={changeSource} />}
      {upload.kind === "taxonomy" && upload.source && (
        <p className="muted">
          What has changed in “{upload.source}” since its last import is applied, and what was edited here stays.
        </p>
      )}
      <FileDrop file={upload.file} onChoose={choose}>
        {upload.file ? "Drop a file here to check it instead" : IMPORT_KINDS[upload.kind].hint}. Nothing is written
        until you confirm.
      </FileDrop>
      {upload.file && !isHandedBack ? (
        <ImportTrial
          key={`${filesChosen} ${upload.kind} ${upload.source}`}
          upload={upload}
          onChange={changeUpload}
          onImport={importFile}
        />
      ) : (
        jobId && (
          <ImportOutcome
            key={jobId}
            jobId={jobId}
            kind={kindInUrl}
            onCheckAgain={isHandedBack ? () => changeUpload({}) : undefined}
          />
        )
      )}
    </section>
  );
}
