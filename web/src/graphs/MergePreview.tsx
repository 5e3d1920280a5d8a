// What an import that names its source would apply and keep, and the conflicts that the user must decide.
import type { ReactNode } from "react";
import type { MergeItemFragment, MergeItemsFragment, TrialMergeFragment } from "../api/generated/graphql";
import { counted } from "../ui/format";
import { decisionsOn, type MergeDecisions, type ShownConflicts, type Side, undecidedCount } from "./decisions";

const SIDE_TITLES: Record<Side, string> = { ours: "Keep mine", theirs: "Take theirs" };

interface ConflictsProps {
  conflicts: ShownConflicts;
  decisions: MergeDecisions;
  onDecide: (decisions: MergeDecisions) => void;
}

export function MergePreview({ merge, ...deciding }: { merge: TrialMergeFragment } & ConflictsProps): ReactNode {
  const { source, applied, kept, conflicts } = merge;
  return (
    <>
      {conflicts.count > 0 && <Conflicts {...deciding} />}
      <div className="columns">
        <MergedItems title={`Applied from “${source}”`} items={applied} winner="theirs" />
        <MergedItems title="Kept as edited here" items={kept} winner="ours" />
      </div>
    </>
  );
}

/** Whether a side has added or deleted the concept itself, and not changed one of its fields. */
function isWholeConcept({ field }: MergeItemFragment): boolean {
  return field === "concept";
}

function fieldName({ field, language }: MergeItemFragment): string {
  return language ? `${field} (${language})` : field;
}

function quotedList(values: string[]): string {
  return values.map((value) => `“${value}”`).join(", ") || "none";
}

/** What the field held before either side changed it. */
function formerly(item: MergeItemFragment): string {
  return isWholeConcept(item) || item.base.length === 0 ? "" : `, was ${quotedList(item.base)}`;
}

/** What one side has made of the field. */
function outcome(item: MergeItemFragment, side: Side): string {
  const values = item[side];
  if (!isWholeConcept(item)) return quotedList(values);
  if (values.length === 0) return "deleted";
  return item.base.length > 0 ? "it stays, with its changes" : "added";
}

function MergedItems({ title, items, winner }: { title: string; items: MergeItemsFragment; winner: Side }): ReactNode {
  const unlisted = items.count - items.items.length;
  return (
    <section>
      <h3>
        {title} <span className="badge">{items.count.toLocaleString()}</span>
      </h3>
      <ul className="changes merged" tabIndex={0} aria-label={title} hidden={items.count === 0}>
        {items.items.map((item, index) => (
          <li key={index} title={item.key}>
            {item.label}:{" "}
            <span className="muted">
              {!isWholeConcept(item) && fieldName(item)} {outcome(item, winner)}
              {formerly(item)}
            </span>
          </li>
        ))}
        {unlisted > 0 && <li className="muted">and {unlisted.toLocaleString()} more</li>}
      </ul>
    </section>
  );
}

function Conflicts({ conflicts, decisions, onDecide }: ConflictsProps): ReactNode {
  const { items, count, revision } = conflicts;
  const { each, unlisted } = decisionsOn(conflicts, decisions);
  const undecided = undecidedCount(conflicts, decisions);
  const decideListed = (side: Side): void =>
    onDecide({ unlisted, each: Object.fromEntries(items.map(({ id }) => [id, side])) });

  return (
    <section className="stack conflicts" aria-label="Conflicts">
      <div className="row">
        <div className="grow">
          <h3>
            Changed on both sides <span className="badge warn">{count.toLocaleString()}</span>
          </h3>
          <p role="status" className="muted">
            {undecided > 0 ? `Decide ${counted(undecided, "conflict")} before you import.` : "All are decided."}
          </p>
        </div>
        <button onClick={() => decideListed("ours")}>Keep all mine</button>
        <button onClick={() => decideListed("theirs")}>Take all theirs</button>
      </div>
      <div className="stack merged">
        {items.map((item) => (
          <SideChoice
            key={item.id}
            name={item.id}
            chosen={each[item.id]}
            describe={(side) => outcome(item, side)}
            onChoose={(side) => onDecide({ unlisted, each: { ...each, [item.id]: side } })}
          >
            <b title={item.key}>{item.label}</b>
            {!isWholeConcept(item) && `: ${fieldName(item)}`}
            {formerly(item)}
          </SideChoice>
        ))}
      </div>
      {count > items.length && (
        <SideChoice
          name="unlisted"
          chosen={unlisted?.side}
          describe={() => "in all of them, unseen"}
          onChoose={(side) => onDecide({ each, unlisted: { side, revision } })}
        >
          <b>{counted(count - items.length, "more conflict")}</b>, beyond the {items.length.toLocaleString()} that can
          be listed
        </SideChoice>
      )}
    </section>
  );
}

interface SideChoiceProps {
  name: string;
  chosen?: Side;
  describe: (side: Side) => string;
  onChoose: (side: Side) => void;
  /** What is being decided. */
  children: ReactNode;
}

function SideChoice({ name, chosen, describe, onChoose, children }: SideChoiceProps): ReactNode {
  return (
    <fieldset className="options">
      <legend>{children}</legend>
      {(["ours", "theirs"] as const).map((side) => (
        <label key={side}>
          <input type="radio" name={name} checked={chosen === side} onChange={() => onChoose(side)} />
          <span className="grow">
            {SIDE_TITLES[side]}: {describe(side)}
          </span>
        </label>
      ))}
    </fieldset>
  );
}
