// The details of a column that holds an attribute or a relation. They are spelt `NAME[:TYPE][:own]` or `NAME[:INVERSE]`.
import type { ReactNode } from "react";
import { MAX_PROPERTY_NAME_LENGTH } from "../api/limits";
import { ATTRIBUTE_TYPES } from "../properties/attribute-types";
import { DeferredInput, Dropdown } from "./reading-inputs";

const TYPES = { "": "Automatic", ...ATTRIBUTE_TYPES };
const NAME_RULES = {
  pattern: "[^:,@]*",
  title: "A name with no colon, comma or @",
  maxLength: MAX_PROPERTY_NAME_LENGTH,
};

export function isProperty(role: string): boolean {
  return role === "attribute" || role === "relation";
}

/** Only text has a language. An attribute whose type is left to the server may turn out to be text. */
export function mayBeText(field: string): boolean {
  const details = field.split(":").slice(1);
  return details.every((detail) => /^\s*(text|own)\s*$/i.test(detail));
}

/** The name that a column's attribute or relation has until the user gives it another. */
export function nameFromHeader(header: string): string {
  const spelledOut = /^(?:attribute|relation):([^:@]+)/i.exec(header)?.[1];
  const withoutSeparators = (spelledOut ?? header).replaceAll(/[:,@\s]+/g, " ");
  return withoutSeparators.slice(0, MAX_PROPERTY_NAME_LENGTH).trim() || "value";
}

interface PropertyColumnProps {
  header: string;
  role: string;
  field: string;
  onChange: (field: string) => void;
}

export function PropertyColumn({ header, role, field, onChange }: PropertyColumnProps): ReactNode {
  const [name, ...details] = field.split(":").map((part) => part.trim());
  const change = (...parts: string[]): void => onChange(parts.filter(Boolean).join(":"));
  // "own" marks an attribute that is not inherited.
  const own = details.find((detail) => detail.toLowerCase() === "own") ?? "";
  const choices = details.find((detail) => detail.startsWith("(")) ?? "";
  const type = details.find((detail) => detail !== own && detail !== choices) ?? "";
  return (
    <div className="row property-column">
      <DeferredInput
        {...NAME_RULES}
        aria-label={`Name of the ${role} in ${header}`}
        required
        value={name}
        onDone={(typed) => change(typed || name, ...details)}
      />
      {role === "relation" ? (
        <DeferredInput
          {...NAME_RULES}
          aria-label={`Inverse of ${header}`}
          placeholder="Its inverse"
          value={details.at(0) ?? ""}
          onDone={(inverse) => change(name, inverse)}
        />
      ) : (
        <>
          <Dropdown
            aria-label={`Type of ${header}`}
            choices={TYPES}
            value={type.toUpperCase()}
            onChoose={(chosen) => change(name, chosen.toLowerCase(), own)}
          />
          <label className="check">
            <input
              type="checkbox"
              aria-label={`${header} is inherited`}
              checked={!own}
              onChange={({ target }) => change(name, type, target.checked ? "" : "own", choices)}
            />
            inherited
          </label>
        </>
      )}
    </div>
  );
}
