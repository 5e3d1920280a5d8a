import { type ReactNode, useState } from "react";
import type { TextKind } from "../../api/generated/graphql";
import { Field } from "../../ui/forms";
import { kindName } from "../text-names";
import { MAPPINGS } from "./text-drafts";

const ALWAYS_SHOWN: TextKind[] = ["PREFERRED_LABEL", "DEFINITION", "ALTERNATIVE_LABEL"];
const ON_REQUEST: TextKind[] = [
  "NOTE",
  "SCOPE_NOTE",
  "EXAMPLE",
  "HISTORY_NOTE",
  "EDITORIAL_NOTE",
  "CHANGE_NOTE",
  "HIDDEN_LABEL",
  "NOTATION",
  ...MAPPINGS,
];
/** Short, and often many, so they share one box. */
const ONE_TO_A_LINE: TextKind[] = ["ALTERNATIVE_LABEL", "HIDDEN_LABEL", "NOTATION", ...MAPPINGS];

interface TextFieldsProps {
  language: string;
  valuesOf: (kind: TextKind) => string[];
  onChange: (kind: TextKind, values: string[]) => void;
}

/** The boxes for a concept's texts in one language. Emptying one removes its text. */
export function TextFields({ language, valuesOf, onChange }: TextFieldsProps): ReactNode {
  const [kindToAdd, setKindToAdd] = useState(ON_REQUEST[0]);
  const [lastAddedKind, setLastAddedKind] = useState<TextKind>();
  function add(): void {
    setLastAddedKind(kindToAdd);
    onChange(kindToAdd, [...valuesOf(kindToAdd), ""]);
  }

  function boxesOf(kind: TextKind): ReactNode {
    const values = valuesOf(kind).length === 0 && ALWAYS_SHOWN.includes(kind) ? [""] : valuesOf(kind);
    const shared = { lang: language || undefined, dir: "auto", autoFocus: kind === lastAddedKind };
    if (values.length > 0 && ONE_TO_A_LINE.includes(kind)) {
      // The name of every mapping ends in "match".
      const plural = kindName(kind) + (MAPPINGS.includes(kind) ? "es" : "s");
      return (
        <Field key={kind} label={`${plural}, one on each line`}>
          <textarea
            {...shared}
            value={values.join("\n")}
            onChange={({ target }) => onChange(kind, target.value.split("\n"))}
          />
        </Field>
      );
    }
    const Box = kind === "PREFERRED_LABEL" ? "input" : "textarea";
    return values.map((value, index) => (
      <Field key={`${kind} ${index}`} label={kindName(kind)}>
        <Box
          {...shared}
          data-autofocus={kind === "PREFERRED_LABEL" || undefined}
          value={value}
          onChange={({ target }) => onChange(kind, values.with(index, target.value))}
        />
      </Field>
    ));
  }

  return (
    <div className="stack text-fields">
      {[...ALWAYS_SHOWN, ...ON_REQUEST].map(boxesOf)}
      <div className="row">
        <select
          aria-label="Kind of field"
          value={kindToAdd}
          onChange={({ target }) => setKindToAdd(target.value as TextKind)}
        >
          {ON_REQUEST.map((kind) => (
            <option key={kind} value={kind}>
              {kindName(kind)}
            </option>
          ))}
        </select>
        <button type="button" onClick={add}>
          Add this field
        </button>
      </div>
    </div>
  );
}
