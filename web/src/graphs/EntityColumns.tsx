import type { ReactNode } from "react";
import type { ReadingFragment } from "../api/generated/graphql";
import { Field } from "../ui/forms";
import { Dropdown } from "./reading-inputs";
import { type Corrections, ENTITY_COLUMNS } from "./upload";

const ROLES = { idColumn: "key", labelColumn: "name", definitionColumn: "description", conceptColumn: "concepts" };
/** An empty correction is not sent, and the server takes a blank header for no column. */
const NO_COLUMN = " ";

interface EntityColumnsProps {
  reading?: ReadingFragment;
  corrections: Corrections;
  onCorrect: (corrections: Corrections) => void;
}

/** Shows which columns of a catalogue were chosen, and offers the others. */
export function EntityColumns({ reading, corrections, onCorrect }: EntityColumnsProps): ReactNode {
  const columns = (reading?.columns ?? []).filter(({ header }) => header.trim());
  const headers = Object.fromEntries(columns.map(({ header }) => [header, header]));
  return (Object.keys(ROLES) as (keyof typeof ROLES)[]).map((option) => {
    const chosen = columns.filter(({ role }) => role === ROLES[option]).map(({ header }) => header);
    const automatic = reading && !corrections[option] ? `Automatic: ${chosen.join(", ") || "none"}` : "Automatic";
    return (
      <Field key={option} label={ENTITY_COLUMNS[option]}>
        <Dropdown
          choices={{ "": automatic, [NO_COLUMN]: "None", ...headers }}
          value={corrections[option]}
          onChoose={(header) => onCorrect({ ...corrections, [option]: header })}
        />
      </Field>
    );
  });
}
