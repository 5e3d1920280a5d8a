import type { ReactNode } from "react";
import type { QueuedFragment } from "../api/generated/graphql";
import { Opinion } from "../language-model/Opinion";
import type { Adoption } from "../suggest/adoption";
import { CommandButtons } from "./CommandButtons";
import { Evidence } from "./Evidence";
import { Rivals } from "./Rivals";
import { type Commands, STEP_KEYS, useKeys } from "./useKeys";
import { Verdict } from "./Verdict";
import { rowWordingOf } from "./words";

interface CurrentProps {
  item: QueuedFragment;
  /** The reviewer's correction of the term. */
  label?: string;
  adoption: Adoption;
  commands: Commands;
  /** Absent if another answer cannot be approved. */
  onPick?: (rivalId: string) => void;
  onSameAs?: (conceptId: string) => void;
}

/** The suggestion under the cursor, with its evidence and a button for each command. */
export function Current({ item, label, adoption, commands, onPick, onSameAs }: CurrentProps): ReactNode {
  useKeys(commands);
  const isPending = item.review?.status === "PENDING";
  const { subject, claim } = rowWordingOf(item);

  return (
    <section className="card stack" aria-label="Current suggestion">
      <h2 aria-live="polite">
        {label ?? subject} <span className="muted">{claim}</span>
      </h2>
      <div className="row commands">
        <CommandButtons commands={commands} keys={Object.keys(commands).filter((key) => !STEP_KEYS.includes(key))} />
      </div>
      {label && <p className="notice">It was listed as “{subject}”. Your correction is saved when you approve.</p>}
      {!isPending && <Verdict item={item} />}
      <Evidence item={label && "label" in item ? { ...item, label } : item} adoption={adoption} onSameAs={onSameAs} />
      <Opinion of={item} />
      {isPending && <Rivals rivals={item.rivals} onPick={onPick} />}
      <div className="row end steps">
        <CommandButtons commands={commands} keys={STEP_KEYS} />
      </div>
    </section>
  );
}
