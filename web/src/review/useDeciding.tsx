import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import { ApproveDocument, type QueuedFragment, RejectDocument, ReopenDocument } from "../api/generated/graphql";
import { type Adoption, useAdoption } from "../suggest/adoption";
import { ChooseConcept } from "./ChooseConcept";
import { ChooseParent } from "./ChooseParent";
import { CorrectLabel } from "./CorrectLabel";
import type { Decisions } from "./useDecisions";
import type { Commands } from "./useKeys";
import { isNewTerm, lineOf, type QueuedFiling, type QueuedTerm } from "./words";

type Task = { task: "parent" | "label"; term: QueuedTerm } | { task: "concept"; filing: QueuedFiling };

interface Deciding {
  /** The label that the reviewer has given a pending term. */
  correctionOf: (item: QueuedFragment) => string | undefined;
  adoption: Adoption;
  commandsFor: (item: QueuedFragment) => Commands;
  /** Approves a row, or one of its rivals in its stead. */
  approve: (item: QueuedFragment, id?: string) => void;
  /** It keeps its own term, and so stays while others decide on the row. */
  dialog: ReactNode;
}

/** What a reviewer can do with one row of the queue. */
export function useDeciding({ decide, track }: Decisions): Deciding {
  const [corrections, setCorrections] = useState<Partial<Record<string, string>>>({});
  const adoption = useAdoption();
  const [opened, open] = useState<Task>();
  const onClose = (): void => open(undefined);

  const correctionOf: Deciding["correctionOf"] = ({ id, review }) =>
    review?.status === "PENDING" ? corrections[id] : undefined;
  const wordsFor = (verb: string, item: QueuedFragment): string => `${verb} “${correctionOf(item) ?? lineOf(item)[0]}”`;

  function approve(item: QueuedFragment, id = item.id): void {
    // A rival moves no child, since the reviewer has not seen which it would.
    const input = { ids: [id], label: correctionOf(item), adoptIds: id === item.id ? adoption.tickedIds(item) : [] };
    decide(item.id, wordsFor("approving", item), () => commit(ApproveDocument, { input }));
  }

  function commandsFor(item: QueuedFragment): Commands {
    const ids = [item.id];
    const reject = (): void =>
      decide(item.id, wordsFor("rejecting", item), () => commit(RejectDocument, { input: { ids } }));
    const reopen = (): void => decide(item.id, wordsFor("reopening", item), () => commit(ReopenDocument, { ids }));
    if (item.review?.status !== "PENDING") {
      const isPartOfGraph = item.review?.status === "APPROVED" && item.__typename !== "DismissalSuggestion";
      return { o: !isPartOfGraph && { title: "Reopen", act: reopen } };
    }
    return {
      a: { title: "Approve", act: () => approve(item) },
      r: { title: "Reject", act: reject },
      p: "label" in item && { title: "Choose a parent", act: () => open({ task: "parent", term: item }) },
      c: item.__typename === "FilingSuggestion" && {
        title: "Choose a concept",
        act: () => open({ task: "concept", filing: item }),
      },
      e: isNewTerm(item) && { title: "Correct the label", act: () => open({ task: "label", term: item }) },
    };
  }

  function dialogFor(opened: Task): ReactNode {
    if (opened.task === "concept") return <ChooseConcept item={opened.filing} track={track} onClose={onClose} />;
    const { task, term } = opened;
    return task === "parent" ? (
      <ChooseParent item={term} label={correctionOf(term)} track={track} onClose={onClose} />
    ) : (
      <CorrectLabel
        listed={term.label}
        corrected={correctionOf(term)}
        onCorrect={(label) => setCorrections({ ...corrections, [term.id]: label })}
        onClose={onClose}
      />
    );
  }
  return { correctionOf, adoption, commandsFor, approve, dialog: opened && dialogFor(opened) };
}
