import { type ReactNode, useState } from "react";
import { useAccess } from "../api/access";
import { mutate, useAction } from "../api/actions";
import { messagesOf, Refused } from "../api/failures";
import { AddMembersDocument, type ExpansionFragment } from "../api/generated/graphql";
import { Made } from "../history/Made";
import { submit, undoDecision } from "../review/line";
import { ActionButton } from "../ui/ActionButton";
import { Confidence } from "../ui/Confidence";
import { counted } from "../ui/format";
import { Field, Form, type ReadField } from "../ui/forms";
import { Empty, Failure } from "../ui/states";
import { useUnsavedWork } from "../ui/useUnsavedWork";
import { useTicks } from "./useTicks";

/** From this confidence on, a candidate is more likely in the class than not. */
const LIKELY_CONFIDENCE = 0.5;

interface MembersProps {
  expansion: ExpansionFragment;
  excluded: string[];
  /** Whether it grows a concept's entities, and so needs no class of its own. */
  isOfConcept: boolean;
  isGrowing: boolean;
  onExclude: (name: string) => void;
}

/** The candidates of a set. None is ticked at first, since the list goes on well past the end of most classes. */
export function Members({ expansion, excluded, isOfConcept, isGrowing, onExclude }: MembersProps): ReactNode {
  const { className, negativeClassNames, warnings, seeds } = expansion;
  const { canEdit } = useAccess();
  const { suggestions, ticked, setTicked } = useTicks(expansion.suggestions, excluded);
  const [label, setLabel] = useState<string>();
  const [outcome, setOutcome] = useState<{ text: string; isMixed: boolean; changeId?: string }>();
  const { run, busy, error } = useAction();
  useUnsavedWork(busy);
  const chosen = suggestions.filter(({ name }) => ticked.includes(name));
  const ids = [...seeds, ...chosen].map(({ id }) => id);
  const likely = suggestions.filter(({ confidence }) => confidence >= LIKELY_CONFIDENCE);
  const areAllTicked = chosen.length === suggestions.length;

  async function add(field: ReadField): Promise<void> {
    setOutcome(undefined);
    const label = isOfConcept ? null : field("label");
    const result = await submit({
      words: "adding members",
      send: () => mutate(AddMembersDocument, { input: { ids, label } }),
    });
    const { change, entities, userErrors } = result;
    if (entities.length === 0) throw new Refused(result);
    // Counted by the server, from what it wrote.
    const added = change?.extent.find(({ kind }) => kind === "MEMBERSHIP")?.count ?? 0;
    const known = entities.length - added;
    const text = [
      `Added ${counted(added, "member")} to ${label ? `“${label.trim()}”` : "the concept"}.`,
      known > 0 && `${counted(known, "was a member", "were members")} already.`,
      userErrors.length > 0 && `${userErrors.length} refused: ${messagesOf(result)}`,
    ];
    setOutcome({ text: text.filter(Boolean).join(" "), isMixed: userErrors.length > 0, changeId: change?.id });
  }

  if (suggestions.length === 0) return <Empty title="No more members were found" />;
  const changeId = outcome?.changeId;
  return (
    <section className="card stack" aria-label="Members" aria-busy={isGrowing}>
      <div>
        <h2>{className ?? "An unnamed class"}</h2>
        {negativeClassNames.length > 0 && <p className="muted">Not: {negativeClassNames.join(", ")}</p>}
      </div>
      {warnings.map((warning) => (
        <p key={warning} className="notice">
          {warning}
        </p>
      ))}
      {canEdit && (
        <Form className="row bottom" onSubmit={(field) => run(() => add(field))}>
          {!isOfConcept && (
            <Field label="Concept to add them to">
              <input
                name="label"
                required
                value={label ?? className ?? ""}
                onChange={({ target }) => setLabel(target.value)}
              />
            </Field>
          )}
          {likely.length > 0 && (
            <button type="button" onClick={() => setTicked([...ticked, ...likely.map(({ name }) => name)])}>
              Tick the {likely.length} likely
            </button>
          )}
          <button type="button" onClick={() => setTicked(areAllTicked ? [] : suggestions.map(({ name }) => name))}>
            {areAllTicked ? "Untick all" : "Tick all"}
          </button>
          <ActionButton className="primary" inactive={busy || isGrowing || ids.length === 0}>
            Add {seeds.length > 0 && `${counted(seeds.length, "seed")} and `}
            {chosen.length} ticked
          </ActionButton>
        </Form>
      )}
      <Failure error={error} />
      {outcome && (
        <p role="status" className={outcome.isMixed ? "notice row" : "success row"}>
          <span className="grow">{outcome.text}</span>
          {changeId && <Made changeId={changeId} />}
          {changeId && (
            <ActionButton
              inactive={busy}
              onClick={() => run(() => undoDecision(changeId).then(() => setOutcome(undefined)))}
            >
              Undo
            </ActionButton>
          )}
        </p>
      )}
      <ol className="rows">
        {suggestions.map(({ name, confidence, entity, mentions }) => (
          <li key={name}>
            {canEdit && (
              <input
                type="checkbox"
                aria-label={name}
                checked={ticked.includes(name)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...ticked, name] : ticked.filter((other) => other !== name))
                }
              />
            )}
            <span className="grow">
              {name} {!entity && <span className="badge">mined</span>}
              {mentions.nodes.map(({ before, span, after }, index) => (
                <small key={index}>
                  {before}
                  <mark>{span.text}</mark>
                  {after} ({counted(mentions.totalCount, "mention")})
                </small>
              ))}
            </span>
            <Confidence value={confidence} />
            <button aria-label={`Exclude ${name}`} onClick={() => onExclude(name)}>
              Exclude
            </button>
          </li>
        ))}
      </ol>
      <p className="muted">
        Each figure is the probability that the name belongs with the seeds. Excluding a name also pushes away those
        that resemble it.
      </p>
    </section>
  );
}
