import type { ReactNode } from "react";
import type { ReadingFragment } from "../api/generated/graphql";
import { Field } from "../ui/forms";
import { ColumnRoles } from "./ColumnRoles";
import { ENCODINGS, FORMATS, HIERARCHIES, IDENTITIES } from "./reading-choices";
import { DeferredInput, Dropdown } from "./reading-inputs";
import { type Corrections, ENTITY_COLUMNS, type EntityColumn, type Upload } from "./upload";

interface ReadingFormProps {
  kind: Upload["kind"];
  /** Undefined until the server has said, and when it could not tell the format. */
  reading?: ReadingFragment;
  corrections: Corrections;
  onCorrect: (corrections: Corrections) => void;
}

/** Shows how a file was read. Correcting a choice drops the corrections that depended on it. */
export function ReadingForm({ kind, reading, corrections, onCorrect }: ReadingFormProps): ReactNode {
  const { encoding, format, sheet, headerRow } = corrections;
  const shownFormat = format ?? reading?.format;
  const shownHierarchy = corrections.hierarchy ?? reading?.hierarchy;
  const isSheet = shownFormat === "sheet";
  const sheets = isSheet ? reading?.sheets : undefined;
  const shownSheet = sheet ?? reading?.sheet ?? undefined;
  const shownHeaderRow = headerRow ?? reading?.headerRow?.toString();
  // Until another format, sheet or header row has been read, the columns that are known are not its own.
  const isReadingCurrent =
    shownFormat === reading?.format &&
    shownSheet === (reading?.sheet ?? undefined) &&
    Number(shownHeaderRow) === reading?.headerRow;
  const columns = isReadingCurrent ? reading.columns : undefined;
  // Where a concept is known by its path, the user can say whether the same label in two places is one concept.
  const hasPaths = isSheet
    ? ["levels", "path", "depth", "indentation"].includes(shownHierarchy ?? "")
    : ["paths", "outline", "json"].includes(shownFormat ?? "") || shownHierarchy === "codes";

  return (
    <details className="reading" open>
      <summary>How the file is read</summary>
      <div className="stack">
        <div className="row bottom">
          {kind === "taxonomy" && (
            <Field label="Format">
              <Dropdown choices={FORMATS} value={shownFormat} onChoose={(format) => onCorrect({ encoding, format })} />
            </Field>
          )}
          {sheets ? (
            <Field label="Sheet">
              <Dropdown
                choices={Object.fromEntries(sheets.map((name) => [name, name]))}
                value={shownSheet}
                onChoose={(sheet) => onCorrect({ format, sheet })}
              />
            </Field>
          ) : (
            <Field label="Encoding">
              <Dropdown
                choices={ENCODINGS}
                value={encoding ?? reading?.encoding?.toLowerCase()}
                onChoose={(encoding) => onCorrect({ ...corrections, encoding })}
              />
            </Field>
          )}
          {isSheet && (
            <>
              <Field label="Header row (0 for none)">
                <DeferredInput
                  type="number"
                  min={0}
                  value={shownHeaderRow ?? ""}
                  onDone={(headerRow) =>
                    onCorrect({ encoding, format, sheet: shownSheet, headerRow: headerRow || undefined })
                  }
                />
              </Field>
              <Field label="Parents come from">
                <Dropdown
                  choices={HIERARCHIES}
                  value={shownHierarchy}
                  onChoose={(hierarchy) => onCorrect({ ...corrections, hierarchy })}
                />
              </Field>
            </>
          )}
          {kind === "entities" &&
            (Object.keys(ENTITY_COLUMNS) as EntityColumn[]).map((option) => (
              <Field key={option} label={ENTITY_COLUMNS[option]}>
                <DeferredInput
                  placeholder="Automatic"
                  value={corrections[option] ?? ""}
                  onDone={(header) => onCorrect({ ...corrections, [option]: header })}
                />
              </Field>
            ))}
          {hasPaths && (
            <Field label="One concept for each">
              <Dropdown
                choices={IDENTITIES}
                value={corrections.identity ?? "path"}
                onChoose={(identity) => onCorrect({ ...corrections, identity })}
              />
            </Field>
          )}
        </div>
        {columns && columns.length > 0 && (
          <ColumnRoles
            columns={columns}
            corrected={corrections.columns}
            onCorrect={(columns) =>
              // The roles fit only the header that is shown, so the server must not look for another.
              onCorrect({
                ...corrections,
                format: shownFormat,
                sheet: shownSheet,
                headerRow: shownHeaderRow,
                columns,
              })
            }
          />
        )}
        {Object.values(corrections).some(Boolean) && (
          <div className="row end">
            <button onClick={() => onCorrect({})}>Undo my corrections</button>
          </div>
        )}
      </div>
    </details>
  );
}
