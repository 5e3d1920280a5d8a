import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import { ApproveDocument, type QueuedFragment, RejectDocument, ReopenDocument } from "../api/generated/graphql";
import { type Adoption, useAdoption } from "../suggest/adoption";
import { ChooseConcept } from "./ChooseConcept";
import { ChooseParent } from "./ChooseParent";
import { ChooseSame } from "./ChooseSame";
import { CorrectLabel } from "./CorrectLabel";
import { CorrectText } from "./CorrectText";
import type { Decisions } from "./useDecisions";
import type { Commands } from "./useKeys";
import { isNewTerm, type QueuedFiling, type QueuedTerm, type QueuedText, rowWordingOf } from "./words";

type OpenDialog =
  | { asksFor: "parent" | "same" | "label"; term: QueuedTerm }
  | { asksFor: "concept"; filing: QueuedFiling }
  | { asksFor: "text"; draft: QueuedText };

interface RowCommands {
  /** The label that the reviewer has given a pending term. */
  correctionOf: (item: QueuedFragment) => string | undefined;
  adoption: Adoption;
  commandsFor: (item: QueuedFragment) => Commands;
  /** Approves a row, or one of its rivals in its stead. */
  approve: (item: QueuedFragment, id?: string) => void;
  /** Overrules a row: its term is another name for this concept. */
  approveAsSame: (item: QueuedFragment, sameAsId: string) => void;
  /** The dialog that a command has opened. It holds its own copy of the row, so it stays if someone else decides on that. */
  dialog: ReactNode;
}

/** What a reviewer can do with one row of the queue. */
export function useRowCommands({ decide, track }: Decisions): RowCommands {
  const [corrections, setCorrections] = useState<Partial<Record<string, string>>>({});
  const adoption = useAdoption();
  const [opened, setOpened] = useState<OpenDialog>();
  const onClose = (): void => setOpened(undefined);

  const correctionOf: RowCommands["correctionOf"] = ({ id, review }) =>
    review?.status === "PENDING" ? corrections[id] : undefined;
  const wordsFor = (verb: string, item: QueuedFragment): string =>
    `${verb} “${correctionOf(item) ?? rowWordingOf(item).subject}”`;

  function approve(item: QueuedFragment, id = item.id): void {
    const answer = item.rivals.find((rival) => rival.id === id) ?? item;
    const label = answer.__typename === "DismissalSuggestion" ? undefined : correctionOf(item);
    // A rival moves no child, since the reviewer has not seen which it would.
    const input = { ids: [id], label, adoptIds: id === item.id ? adoption.tickedIds(item) : [] };
    decide(item.id, wordsFor("approving", item), () => commit(ApproveDocument, { input }));
  }

  function approveAsSame(item: QueuedFragment, sameAsId: string): void {
    const input = { ids: [item.id], sameAsId, label: correctionOf(item) };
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
      p: "label" in item && { title: "Choose a parent", act: () => setOpened({ asksFor: "parent", term: item }) },
      s: isNewTerm(item) && { title: "Same as…", act: () => setOpened({ asksFor: "same", term: item }) },
      c: item.__typename === "FilingSuggestion" && {
        title: "Choose a concept",
        act: () => setOpened({ asksFor: "concept", filing: item }),
      },
      e:
        item.__typename === "TextSuggestion"
          ? { title: "Correct the text", act: () => setOpened({ asksFor: "text", draft: item }) }
          : isNewTerm(item) && { title: "Correct the label", act: () => setOpened({ asksFor: "label", term: item }) },
    };
  }

  function dialogFor(opened: OpenDialog): ReactNode {
    if (opened.asksFor === "concept") return <ChooseConcept item={opened.filing} track={track} onClose={onClose} />;
    if (opened.asksFor === "text") return <CorrectText item={opened.draft} track={track} onClose={onClose} />;
    const { asksFor, term } = opened;
    if (asksFor === "same")
      return <ChooseSame item={term} label={correctionOf(term)} track={track} onClose={onClose} />;
    return asksFor === "parent" ? (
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
  return { correctionOf, adoption, commandsFor, approve, approveAsSame, dialog: opened && dialogFor(opened) };
}
