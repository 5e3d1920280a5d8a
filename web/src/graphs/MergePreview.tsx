// What an import that names its source would apply and keep, and the conflicts that the user must decide.
import { type ReactNode, useState } from "react";
import type { MergeItemFragment, MergeItemsFragment, TrialMergeFragment } from "../api/generated/graphql";
import { counted } from "../ui/format";
import { type Decisions, NO_DECISIONS, type Side } from "./upload";

const SIDES: Record<Side, string> = { ours: "Keep mine", theirs: "Take theirs" };

interface MergePreviewProps {
  merge: TrialMergeFragment;
  /** It checks the file again, so it is called only once every conflict is decided. */
  onDecided: (decisions: Decisions) => void;
}

export function MergePreview({ merge, onDecided }: MergePreviewProps): ReactNode {
  const { source, applied, kept, conflicts } = merge;
  return (
    <>
      {conflicts.count > 0 && <Conflicts conflicts={conflicts} onDecided={onDecided} />}
      <div className="columns">
        <Settled title={`Applied from “${source}”`} items={applied} winner="theirs" />
        <Settled title="Kept as edited here" items={kept} winner="ours" />
      </div>
    </>
  );
}

function fieldName({ field, language }: MergeItemFragment): string {
  return language ? `${field} (${language})` : field;
}

function listed(values: string[]): string {
  return values.map((value) => `“${value}”`).join(", ") || "none";
}

function formerly({ field, base }: MergeItemFragment): string {
  return field === "concept" || base.length === 0 ? "" : `, was ${listed(base)}`;
}

/** What one side has made of the field. */
function outcome(item: MergeItemFragment, side: Side): string {
  const values = item[side];
  if (item.field !== "concept") return listed(values);
  if (values.length === 0) return "deleted";
  return item.base.length > 0 ? "it stays, with its changes" : "added";
}

function Settled({ title, items, winner }: { title: string; items: MergeItemsFragment; winner: Side }): ReactNode {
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
              {item.field !== "concept" && fieldName(item)} {outcome(item, winner)}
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
  const undecidedIn = ({ each, rest }: Decisions): number =>
    rest ? 0 : count - items.filter(({ id }) => each[id]).length;
  const undecided = undecidedIn(decisions);

  function decide(next: Decisions): void {
    setDecisions(next);
    if (undecidedIn(next) > 0) return;
    // A conflict has another id once the graph has changed, and the server refuses the old one.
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
              {item.field !== "concept" && `: ${fieldName(item)}`}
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
                  {SIDES[side]}: {outcome(item, side)}
                </span>
              </label>
            ))}
          </fieldset>
        ))}
      </div>
    </section>
  );
}
