import type { ReactNode } from "react";
import type { ReadingFragment } from "../api/generated/graphql";
import { Field } from "../ui/forms";
import { ColumnRoles } from "./ColumnRoles";
import { EntityColumns } from "./EntityColumns";
import { DEFINED_PARENTS, ENCODINGS, FORMATS, HIERARCHIES, IDENTITIES, PATH_SEPARATORS } from "./reading-choices";
import { DeferredInput, Dropdown } from "./reading-inputs";
import { type Corrections, JSON_FIELDS, type NamedColumn, type Upload } from "./upload";

interface ReadingFormProps {
  kind: Upload["kind"];
  /** The categories of entities may become concepts of their supplier's graph. */
  addsPaths: boolean;
  /** Undefined until the server has said, and when it could not tell the format. */
  reading?: ReadingFragment;
  corrections: Corrections;
  onCorrect: (corrections: Corrections) => void;
}

/** Shows how a file was read. Correcting a choice drops the corrections that depended on it. */
export function ReadingForm({ kind, addsPaths, reading, corrections, onCorrect }: ReadingFormProps): ReactNode {
  const { encoding, format, sheet, headerRow } = corrections;
  const shownFormat = kind === "taxonomy" ? (format ?? reading?.format) : undefined;
  const shownHierarchy = corrections.hierarchy ?? reading?.hierarchy;
  const isSheet = shownFormat === "sheet";
  const sheets = isSheet || kind === "entities" ? reading?.sheets : undefined;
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
    : ["paths", "outline", "json", "yaml"].includes(shownFormat ?? "") || shownHierarchy === "codes";
  const hasWrittenPaths = isSheet ? shownHierarchy === "path" : ["paths", "json", "yaml"].includes(shownFormat ?? "");
  const isOntology = ["turtle", "rdfxml", "jsonld", "obo"].includes(shownFormat ?? "");
  const namedColumns = ["json", "yaml"].includes(shownFormat ?? "") ? JSON_FIELDS : {};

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
          {(isSheet || !["taxonomy", "mappings"].includes(kind)) && (
            <Field label="Header row (0 for none)">
              <DeferredInput
                type="number"
                min={0}
                placeholder="Automatic"
                value={shownHeaderRow ?? ""}
                onDone={(headerRow) =>
                  onCorrect({
                    ...(isSheet ? { encoding, format, sheet: shownSheet } : corrections),
                    headerRow: headerRow || undefined,
                  })
                }
              />
            </Field>
          )}
          {isSheet && (
            <Field label="Parents come from">
              <Dropdown
                choices={HIERARCHIES}
                value={shownHierarchy}
                onChoose={(hierarchy) => onCorrect({ ...corrections, hierarchy })}
              />
            </Field>
          )}
          {(Object.entries(namedColumns) as [NamedColumn, string][]).map(([option, title]) => (
            <Field key={option} label={title}>
              <DeferredInput
                placeholder="Automatic"
                value={corrections[option] ?? ""}
                onDone={(header) => onCorrect({ ...corrections, [option]: header })}
              />
            </Field>
          ))}
          {kind === "entities" && <EntityColumns reading={reading} corrections={corrections} onCorrect={onCorrect} />}
          {(hasWrittenPaths || addsPaths) && (
            <Field label="Paths are divided by">
              <Dropdown
                choices={PATH_SEPARATORS}
                value={corrections.pathSeparator}
                onChoose={(pathSeparator) => onCorrect({ ...corrections, pathSeparator })}
              />
            </Field>
          )}
          {isOntology && (
            <Field label="Parents in definitions">
              <Dropdown
                choices={DEFINED_PARENTS}
                value={corrections.definedParents}
                onChoose={(definedParents) => onCorrect({ ...corrections, definedParents })}
              />
            </Field>
          )}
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
