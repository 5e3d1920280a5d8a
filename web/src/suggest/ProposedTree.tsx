import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { useAction } from "../api/actions";
import { refresh } from "../api/client";
import { ProposedTreeDocument, type ProposedTermFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useCorrectedLabels } from "../review/corrections";
import { submit } from "../review/line";
import { approvalsOf, rejection } from "../review/requests";
import { ActionButton } from "../ui/ActionButton";
import { ignoringDoubleClick } from "../ui/clicks";
import { pathText } from "../ui/concepts";
import { Confidence } from "../ui/Confidence";
import { counted } from "../ui/format";
import { Failure, Pending } from "../ui/states";
import { useUnsavedWork } from "../ui/useUnsavedWork";
import { AdoptedChildren, useAdoption } from "./adoption";
import { MoveTerm, RenameTerm } from "./CorrectTerm";

/** A term, or a place in the graph that terms hang from. */
interface ProposedBranch {
  term?: ProposedTermFragment;
  /** By label. */
  below: Map<string, ProposedBranch>;
}

function treeOf(terms: readonly ProposedTermFragment[]): ProposedBranch {
  const top: ProposedBranch = { below: new Map() };
  for (const term of terms) {
    let branch = top;
    // The concepts above a term share one row. Each term that awaits approval has its own.
    const placeInGraph = term.path.length > 0 ? [pathText(term.path)] : [];
    for (const step of [...placeInGraph, ...term.termPath, term.label]) {
      const next = branch.below.get(step) ?? { below: new Map() };
      branch.below.set(step, next);
      branch = next;
    }
    branch.term ??= term;
  }
  return top;
}

function termsIn({ term, below }: ProposedBranch): ProposedTermFragment[] {
  return [...(term ? [term] : []), ...[...below.values()].flatMap(termsIn)];
}

/** The new terms that one job queued, each under its surest parent. */
export function ProposedTree({ jobId }: { jobId: string }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error } = useAction();
  const adoption = useAdoption();
  const correctionOf = useCorrectedLabels();
  const [correcting, setCorrecting] = useState<{ verb: "Rename" | "Move"; branch: ProposedTermFragment[] }>();
  useUnsavedWork(busy);
  const query = useQuery(ProposedTreeDocument, { variables: { graph, jobId }, fetchPolicy: "no-cache" });
  const queue = (query.data ?? query.previousData)?.graph?.reviewQueue;
  if (!queue) return <Pending of={query} />;
  const terms = queue.nodes.filter((node) => node.__typename === "ParentSuggestion");
  if (terms.length === 0)
    return (
      <p className="muted">
        No new term of this list waits for a decision. <Link to={graphPath(graph)}>See the taxonomy</Link>
      </p>
    );

  function approve(chosen: readonly ProposedTermFragment[]): void {
    run(() => Promise.all(approvalsOf(chosen, correctionOf, adoption).map(submit)).finally(refresh));
  }
  function reject({ id, label, rivals }: ProposedTermFragment): void {
    const send = rejection({ ids: [id, ...rivals.map((rival) => rival.id)] });
    run(() => submit({ words: `rejecting “${label}”`, send }).finally(refresh));
  }
  const button = (verb: string, label: string, act: () => void): ReactNode => (
    <ActionButton key={verb} inactive={busy} aria-label={`${verb} ${label}`} onClick={ignoringDoubleClick(act)}>
      {verb}
    </ActionButton>
  );

  function rowsOf({ below }: ProposedBranch): ReactNode {
    return [...below]
      .sort(([label], [otherLabel]) => label.localeCompare(otherLabel))
      .map(([label, branch]) => {
        const { term } = branch;
        return (
          <li key={label}>
            <div className="row">
              <span className="grow">{term ? <mark>{correctionOf(term) ?? label}</mark> : label}</span>
              {term && <Confidence value={term.confidence} />}
              {term &&
                !term.concept &&
                canEdit &&
                (["Rename", "Move"] as const).map((verb) =>
                  button(verb, label, () => setCorrecting({ verb, branch: termsIn(branch) })),
                )}
              {term && canEdit && button("Reject", label, () => reject(term))}
              {canEdit &&
                button(branch.below.size > 0 ? "Approve branch" : "Approve", label, () => approve(termsIn(branch)))}
            </div>
            {term && <AdoptedChildren of={term} adoption={adoption} />}
            {branch.below.size > 0 && <ul>{rowsOf(branch)}</ul>}
          </li>
        );
      });
  }

  return (
    <section className="card stack proposed" aria-label="Proposed tree">
      <div className="row">
        <p className="muted grow">
          {queue.totalCount > terms.length &&
            `These are the ${terms.length} surest of ${queue.totalCount.toLocaleString()}. `}
          Rejecting a term moves those under it up to its parent. History can undo each decision.
        </p>
        {canEdit && (
          <ActionButton className="primary" inactive={busy} onClick={() => approve(terms)}>
            Approve {counted(terms.length, "term")}
          </ActionButton>
        )}
      </div>
      <Failure error={error} />
      <ul>{rowsOf(treeOf(terms))}</ul>
      {correcting?.verb === "Rename" && (
        <RenameTerm branch={correcting.branch} onClose={() => setCorrecting(undefined)} />
      )}
      {correcting?.verb === "Move" && (
        <MoveTerm branch={correcting.branch} terms={terms} onClose={() => setCorrecting(undefined)} />
      )}
    </section>
  );
}
