import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { SuggestParentsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { Opinion } from "../language-model/Opinion";
import { Confidence } from "../ui/Confidence";
import { Field } from "../ui/forms";
import { Empty, Pending } from "../ui/states";
import { useAdoption } from "./adoption";
import { Decision } from "./Decision";
import { ANSWER_TITLES, wordingOf } from "./kinds";
import { Duplicates, TermAnswer } from "./TermAnswer";

/** All the answers for one term, likeliest first. */
export function Ranking(term: {
  label: string;
  definition: string | null;
  path: string | null;
  judge: boolean;
}): ReactNode {
  const graph = useGraphKey();
  const query = useQuery(SuggestParentsDocument, { variables: { input: { graph, ...term } }, fetchPolicy: "no-cache" });
  const { canEdit } = useAccess();
  const adoption = useAdoption();
  const [typed, setTyped] = useState(term.label);
  /** The answers that were approved with the typed label. While there is one, the label stays as it was saved. */
  const [labelUsers, setLabelUsers] = useState<string[]>([]);
  const onLabelUsedBy = (id: string) => (isUsed: boolean) =>
    setLabelUsers((ids) => (isUsed ? [...ids, id] : ids.filter((other) => other !== id)));
  const isLabelSaved = labelUsers.length > 0;
  const correction = typed.trim() && typed.trim() !== term.label ? typed.trim() : undefined;
  const ranking = query.data?.suggestParents;
  if (!ranking) return <Pending of={query}>Finding its place…</Pending>;
  const { model, novelty, suggestions, synonyms, dismissal, warnings } = ranking;
  if (suggestions.length === 0 && synonyms.length === 0)
    return (
      <Empty title="There is nowhere to put it">
        {canEdit && (
          <>
            <Link to={graphPath(graph, "files")}>Import a taxonomy</Link> first, or nest a list of terms to build one.
          </>
        )}
      </Empty>
    );

  // A parent's confidence assumes that the term is new, and the other answers' do not. `novelty` is the chance of that.
  const parents = suggestions.map((parent) => ({ ...parent, confidence: novelty * parent.confidence }));
  const answers = [...parents, ...synonyms, ...(dismissal ? [dismissal] : [])].sort(
    (one, other) => other.confidence - one.confidence,
  );
  const isOfferedAsSynonym = ({ id }: { id: string }): boolean => synonyms.some(({ path }) => path.at(-1)?.id === id);
  return (
    <>
      {!model && (
        <p className="notice">
          No model has been trained, so these are rough.{" "}
          {canEdit && <Link to={graphPath(graph, "models")}>Train one.</Link>}
        </p>
      )}
      {warnings.length > 0 && <p className="notice">{warnings.join(" ")}</p>}
      <Duplicates
        concepts={parents.at(0)?.likelyDuplicates.filter((concept) => !isOfferedAsSynonym(concept)) ?? []}
        sameAs={({ id, label }) => (
          <Decision id={parents[0].id} about={label} label={correction} sameAsId={id} onLabelUsed={onLabelUsedBy(id)} />
        )}
      />
      {canEdit && (
        <Field label="Label to approve it with">
          <input
            readOnly={isLabelSaved}
            value={typed}
            placeholder={term.label}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
      )}
      {isLabelSaved && <p className="muted">To change the label now, undo the approval first.</p>}
      <ol className="card rows answers" aria-label="Answers">
        {answers.map((answer) => (
          <li key={answer.id}>
            <span className="badge">{ANSWER_TITLES[answer.__typename]}</span>
            <TermAnswer answer={{ ...answer, label: correction ?? answer.label }} adoption={adoption} />
            <Confidence value={answer.confidence} />
            <Decision
              id={answer.id}
              label={answer.__typename === "DismissalSuggestion" ? undefined : correction}
              adoptIds={adoption.tickedIds(answer)}
              about={wordingOf(answer).claim}
              onLabelUsed={onLabelUsedBy(answer.id)}
            />
            <Opinion of={answer} />
          </li>
        ))}
      </ol>
      <p className="muted">Each confidence is the probability that approving that answer is right.</p>
    </>
  );
}
