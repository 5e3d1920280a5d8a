import type { ReactNode } from "react";
import type { ReadingFragment } from "../api/generated/graphql";
import { isProperty, mayBeText, nameFromHeader, PropertyColumn } from "./PropertyColumn";
import { ROLES } from "./reading-choices";
import { DeferredInput, Dropdown } from "./reading-inputs";

type Column = NonNullable<ReadingFragment["columns"]>[number];
/** A role, with the details that some roles take. */
type Assignment = Pick<Column, "role" | "language" | "level" | "field">;

const LEVEL_ROLES = ["level", "levelId"];
const ROLES_WITH_LANGUAGE = /^(level|synonyms|definition|example|.*label|.*note)$/i;
/** A sheet can have only one column of each. */
const SINGLE_ROLES = [
  "id",
  "parent",
  "parentLabel",
  "path",
  "depth",
  "label",
  "definition",
  "slug",
  "position",
  ...LEVEL_ROLES,
];

function hasLanguage({ role, field }: Assignment): boolean {
  if (role === "attribute") return mayBeText(field ?? "");
  return role !== "parentLabel" && ROLES_WITH_LANGUAGE.test(role);
}

/** As the `columns` option has it: `id`, `label@de`, `level2` or `attribute:weight:number`. */
function spell({ role, level, field, language }: Assignment): string {
  return `${role}${level ?? ""}${field ? `:${field}` : ""}${language ? `@${language}` : ""}`;
}

/** ROLE[LEVEL][:FIELD][@LANGUAGE] */
const SPELLING = /^(?<role>[a-z]+)(?<level>\d+)?(?::(?<field>[^@]+))?(?:@(?<language>.+))?$/i;

function parse(spelling: string): Assignment {
  const parts: Partial<Record<string, string>> = SPELLING.exec(spelling)?.groups ?? {};
  return {
    role: parts.role ?? "ignored",
    level: Number(parts.level) || null,
    field: parts.field ?? null,
    language: parts.language ?? null,
  };
}

interface ColumnRolesProps {
  columns: Column[];
  /** The `columns` option that the user has made so far. It is shown at once, and even if the server refuses it. */
  corrected?: string;
  onCorrect: (columns: string) => void;
}

export function ColumnRoles({ columns, corrected, onCorrect }: ColumnRolesProps): ReactNode {
  const correctedAssignments = corrected?.split(",").map(parse);
  const assignments: Assignment[] = columns.map((column, index) => correctedAssignments?.[index] ?? column);
  const nameOf = (index: number): string => columns[index].header.trim() || `Column ${index + 1}`;

  function assign(index: number, chosen: Assignment): void {
    const assignment = hasLanguage(chosen) ? chosen : { ...chosen, language: null };
    const spelling = spell(assignment);
    const isDisplaced = (other: Assignment): boolean =>
      SINGLE_ROLES.includes(assignment.role) && spell(other) === spelling;
    const spellings = assignments.map((other) => (isDisplaced(other) ? "ignored" : spell(other)));
    spellings[index] = spelling;
    onCorrect(spellings.join());
  }

  function chooseRole(index: number, role: string): void {
    const levelsToTheLeft = assignments
      .slice(0, index)
      .flatMap((other) => (other.role === role ? (other.level ?? 0) : []));
    const level = LEVEL_ROLES.includes(role) ? Math.max(0, ...levelsToTheLeft) + 1 : null;
    const field = isProperty(role) ? nameFromHeader(nameOf(index)) : null;
    assign(index, { role, level, field, language: assignments[index].language });
  }

  return (
    <div className="column-roles">
      <table>
        <thead>
          <tr>
            <th>Column</th>
            <th>Role</th>
            <th>Language</th>
            <th>Details</th>
          </tr>
        </thead>
        <tbody>
          {assignments.map((assignment, index) => {
            const name = nameOf(index);
            return (
              <tr key={index}>
                <th scope="row">
                  {name} {assignment.role === "ignored" && <span className="badge warn">ignored</span>}
                </th>
                <td>
                  <Dropdown
                    aria-label={`Role of ${name}`}
                    choices={ROLES}
                    value={assignment.role}
                    onChoose={(chosen) => chooseRole(index, chosen)}
                  />
                </td>
                <td>
                  {hasLanguage(assignment) && (
                    <DeferredInput
                      aria-label={`Language of ${name}`}
                      placeholder="none"
                      pattern="[\w\-]*"
                      title="A language tag, such as de or pt-BR"
                      value={assignment.language ?? ""}
                      onDone={(language) => assign(index, { ...assignment, language })}
                    />
                  )}
                </td>
                <td>
                  {assignment.field && (
                    <PropertyColumn
                      header={name}
                      role={assignment.role}
                      field={assignment.field}
                      onChange={(field) => assign(index, { ...assignment, field })}
                    />
                  )}
                  {assignment.level != null && (
                    <DeferredInput
                      aria-label={`Level of ${name}`}
                      type="number"
                      min={1}
                      required
                      value={`${assignment.level}`}
                      onDone={(level) => assign(index, { ...assignment, level: Number(level) })}
                    />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
