import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "../api/actions";
import { saveAs } from "../api/download";
import { useGraphKey } from "../api/routes";
import { ImportWarnings } from "../graphs/ImportFigures";
import { ENCODINGS } from "../graphs/reading-choices";
import { postFile } from "../graphs/upload";
import { ActionButton } from "../ui/ActionButton";
import { FileDrop } from "../ui/FileDrop";
import { Field, Form, type ReadField } from "../ui/forms";
import { Failure, Loading } from "../ui/states";

/** The fields of the form, which are sent as options of the same names. */
const OPTIONS = ["labelColumn", "definitionColumn", "categoryColumn", "encoding", "limit"];
/** The server gives no more than this. */
const MAX_CONCEPTS_FOR_A_ROW = 10;

/** Sends a sheet of items, and saves it again with the concepts suggested for each. */
export function ClassifySheet(): ReactNode {
  const graph = useGraphKey();
  const [file, setFile] = useState<File>();
  const [saved, setSaved] = useState<{ name: string; warnings: string[] }>();
  const { run, busy, error } = useAction();
  const underWay = useRef<AbortController>(undefined);
  // Whoever leaves the page no longer wants the file, and the server can stop.
  useEffect(() => () => underWay.current?.abort(), []);

  async function classify(sheet: File, field: ReadField): Promise<void> {
    const given = OPTIONS.map((name) => [name, field(name).trim()]).filter(([, value]) => value);
    const options = new URLSearchParams([["filename", sheet.name], ["wording", "console"], ...given]);
    underWay.current = new AbortController();
    const { signal } = underWay.current;
    setSaved(undefined);
    try {
      const response = await postFile(`/graphs/${graph}/classifications?${options.toString()}`, sheet, signal);
      const withoutExtension = sheet.name.replace(/\.\w+$/, "");
      const name = `${withoutExtension}.classified.csv`;
      await saveAs(name, response);
      const warnings = decodeURIComponent(response.headers.get("taxograft-warnings") ?? "[]");
      setSaved({ name, warnings: JSON.parse(warnings) as string[] });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  return (
    <Form className="card stack" onSubmit={(field) => file && run(() => classify(file, field))}>
      <h2>A sheet of items</h2>
      <FileDrop file={file} onChoose={setFile}>
        CSV, XLSX or JSON Lines. You get it back with concepts and confidences, and nothing is stored.
      </FileDrop>
      {file && (
        <div className="row bottom">
          <Field label="Column of names">
            <input name="labelColumn" placeholder="Automatic" />
          </Field>
          <Field label="Column of descriptions">
            <input name="definitionColumn" placeholder="Automatic" />
          </Field>
          <Field label="Column of categories">
            <input name="categoryColumn" placeholder="Automatic" />
          </Field>
          <Field label="Encoding">
            <select name="encoding">
              {Object.entries({ "": "Automatic", ...ENCODINGS }).map(([encoding, title]) => (
                <option key={encoding} value={encoding}>
                  {title}
                </option>
              ))}
            </select>
          </Field>
          <Field label="Concepts for each row">
            <input name="limit" type="number" min={1} max={MAX_CONCEPTS_FOR_A_ROW} defaultValue={1} />
          </Field>
          <ActionButton className="primary" inactive={busy}>
            Classify the sheet
          </ActionButton>
        </div>
      )}
      {busy && (
        <div className="row">
          <Loading>Classifying the sheet. Keep this page open…</Loading>
          <button type="button" onClick={() => underWay.current?.abort()}>
            Cancel
          </button>
        </div>
      )}
      <Failure error={error} />
      {saved && (
        <>
          <ImportWarnings warnings={saved.warnings.map((message) => ({ message }))} />
          <p role="status" className="success">
            Saved as {saved.name}.
          </p>
        </>
      )}
    </Form>
  );
}
