import type { ReactNode } from "react";
import type { ReadingFragment } from "../api/generated/graphql";
import { isProperty, mayBeText, nameFromHeader, PropertyColumn } from "./PropertyColumn";
import { ROLES } from "./reading-choices";
import { Choice, TypedChoice } from "./reading-inputs";

type Column = NonNullable<ReadingFragment["columns"]>[number];
type Role = Pick<Column, "role" | "language" | "level" | "field">;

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

function hasLanguage({ role, field }: Role): boolean {
  if (role === "attribute") return mayBeText(field ?? "");
  return role !== "parentLabel" && ROLES_WITH_LANGUAGE.test(role);
}

/** As the `columns` option has it: `id`, `label@de`, `level2` or `attribute:weight:number`. */
function spell({ role, level, field, language }: Role): string {
  return `${role}${level ?? ""}${field ? `:${field}` : ""}${language ? `@${language}` : ""}`;
}

function parse(spelling: string): Role {
  const parts = /^([a-z]+)(\d+)?(?::([^@]+))?(?:@(.+))?$/i.exec(spelling);
  return {
    role: parts?.[1] ?? "ignored",
    level: Number(parts?.[2]) || null,
    field: parts?.[3] ?? null,
    language: parts?.[4] ?? null,
  };
}

interface Props {
  columns: Column[];
  /** The `columns` option that the user has made so far. It is shown at once, and even if the server refuses it. */
  corrected?: string;
  onCorrect: (columns: string) => void;
}

export function ColumnRoles({ columns, corrected, onCorrect }: Props): ReactNode {
  const correctedRoles = corrected?.split(",").map(parse);
  const roles: Role[] = columns.map((column, index) => correctedRoles?.[index] ?? column);
  const nameOf = (index: number): string => columns[index].header.trim() || `Column ${index + 1}`;

  function assign(index: number, chosen: Role): void {
    const role = hasLanguage(chosen) ? chosen : { ...chosen, language: null };
    const isDisplaced = (other: Role): boolean => SINGLE_ROLES.includes(role.role) && spell(other) === spell(role);
    const spellings = roles.map((other) => (isDisplaced(other) ? "ignored" : spell(other)));
    spellings[index] = spell(role);
    onCorrect(spellings.join());
  }

  function chooseRole(index: number, role: string): void {
    const levelsToTheLeft = roles.slice(0, index).flatMap((other) => (other.role === role ? (other.level ?? 0) : []));
    const level = LEVEL_ROLES.includes(role) ? Math.max(0, ...levelsToTheLeft) + 1 : null;
    const field = isProperty(role) ? nameFromHeader(nameOf(index)) : null;
    assign(index, { role, level, field, language: roles[index].language });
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
          {roles.map((role, index) => {
            const name = nameOf(index);
            return (
              <tr key={index}>
                <th scope="row">
                  {name} {role.role === "ignored" && <span className="badge warn">ignored</span>}
                </th>
                <td>
                  <Choice
                    aria-label={`Role of ${name}`}
                    choices={ROLES}
                    value={role.role}
                    onChoose={(chosen) => chooseRole(index, chosen)}
                  />
                </td>
                <td>
                  {hasLanguage(role) && (
                    <TypedChoice
                      aria-label={`Language of ${name}`}
                      placeholder="none"
                      pattern="[\w\-]*"
                      title="A language tag, such as de or pt-BR"
                      value={role.language ?? ""}
                      onDone={(language) => assign(index, { ...role, language })}
                    />
                  )}
                </td>
                <td>
                  {role.field && (
                    <PropertyColumn
                      header={name}
                      role={role.role}
                      field={role.field}
                      onChange={(field) => assign(index, { ...role, field })}
                    />
                  )}
                  {role.level != null && (
                    <TypedChoice
                      aria-label={`Level of ${name}`}
                      type="number"
                      min={1}
                      required
                      value={`${role.level}`}
                      onDone={(level) => assign(index, { ...role, level: Number(level) })}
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
