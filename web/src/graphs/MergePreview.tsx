// What an import that names its source would apply and keep, and the conflicts that the user must decide.
import { type ReactNode, useState } from "react";
import type { MergeItemFragment, MergeItemsFragment, TrialMergeFragment } from "../api/generated/graphql";
import { counted } from "../ui/format";
import { type MergeDecisions, NO_DECISIONS, type Side } from "./upload";

const SIDE_TITLES: Record<Side, string> = { ours: "Keep mine", theirs: "Take theirs" };

interface MergePreviewProps {
  merge: TrialMergeFragment;
  /** It checks the file again, so it is called only once every conflict is decided. */
  onDecided: (decisions: MergeDecisions) => void;
}

export function MergePreview({ merge, onDecided }: MergePreviewProps): ReactNode {
  const { source, applied, kept, conflicts } = merge;
  return (
    <>
      {conflicts.count > 0 && <Conflicts conflicts={conflicts} onDecided={onDecided} />}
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

function Conflicts(props: { conflicts: MergeItemsFragment } & Pick<MergePreviewProps, "onDecided">): ReactNode {
  const { items, count } = props.conflicts;
  const [decisions, setDecisions] = useState(NO_DECISIONS);
  const undecidedIn = ({ each, rest }: MergeDecisions): number =>
    rest ? 0 : count - items.filter(({ id }) => each[id]).length;
  const undecided = undecidedIn(decisions);

  function decide(next: MergeDecisions): void {
    setDecisions(next);
    if (undecidedIn(next) > 0) return;
    // Only the listed ids are sent. A conflict gets another id when the graph changes, and the old one is refused.
    props.onDecided({ ...next, each: Object.fromEntries(items.map(({ id }) => [id, next.each[id]])) });
  }

  return (
    <section className="stack conflicts" aria-label="Conflicts">
      <div className="row">
        <div className="grow">
          <h3>
            Changed on both sides <span className="badge warn">{count.toLocaleString()}</span>
          </h3>
          <p role="status" className="muted">
            {undecided > 0 ? `Decide ${counted(undecided, "conflict")} before you import.` : "All are decided."}
            {count > items.length && ` Only the first ${items.length.toLocaleString()} are listed, so start with all.`}
          </p>
        </div>
        <button onClick={() => decide({ each: {}, rest: "ours" })}>Keep all mine</button>
        <button onClick={() => decide({ each: {}, rest: "theirs" })}>Take all theirs</button>
      </div>
      <div className="stack merged">
        {items.map((item) => (
          <fieldset key={item.id} className="options">
            <legend title={item.key}>
              <b>{item.label}</b>
              {!isWholeConcept(item) && `: ${fieldName(item)}`}
              {formerly(item)}
            </legend>
            {(["ours", "theirs"] as const).map((side) => (
              <label key={side}>
                <input
                  type="radio"
                  name={item.id}
                  checked={(decisions.each[item.id] ?? decisions.rest) === side}
                  onChange={() => decide({ ...decisions, each: { ...decisions.each, [item.id]: side } })}
                />
                <span className="grow">
                  {SIDE_TITLES[side]}: {outcome(item, side)}
                </span>
              </label>
            ))}
          </fieldset>
        ))}
      </div>
    </section>
  );
}
