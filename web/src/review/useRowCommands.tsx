import { type ReactNode, useState } from "react";
import type { ApproveSuggestionsInput, QueuedFragment } from "../api/generated/graphql";
import { approvalOfChoice, type Choice, type MappingAnswer, relationCommands } from "../crosswalks/choices";
import { ChooseTarget } from "../crosswalks/ChooseTarget";
import { readRescoredSoon } from "../crosswalks/rescoring";
import { type Adoption, useAdoption } from "../suggest/adoption";
import { ChooseConcept } from "./ChooseConcept";
import { ChooseParent } from "./ChooseParent";
import { ChooseSame } from "./ChooseSame";
import { correctLabel, useCorrectedLabels } from "./corrections";
import { CorrectLabel } from "./CorrectLabel";
import { CorrectText } from "./CorrectText";
import { decide, type Decision, submit } from "./line";
import { queuedApproval, rejection, reopening } from "./requests";
import type { Cursor } from "./useCursor";
import type { Commands } from "./useKeys";
import {
  isNewTerm,
  type QueuedEntity,
  type QueuedFiling,
  type QueuedMapping,
  type QueuedTerm,
  type QueuedText,
  rowWordingOf,
} from "./words";

type OpenDialog =
  | { asksFor: "parent" | "same" | "label"; term: QueuedTerm }
  | { asksFor: "concept"; filing: QueuedFiling }
  | { asksFor: "name"; entity: QueuedEntity }
  | { asksFor: "target"; mapping: QueuedMapping }
  | { asksFor: "text"; draft: QueuedText };

function answersOf(item: QueuedMapping): MappingAnswer[] {
  return [item, ...item.rivals.filter((rival) => rival.__typename === "MappingSuggestion")];
}

interface DialogProps<Item> {
  item: Item;
  onApprove: (input: ApproveSuggestionsInput) => Promise<unknown>;
  onClose: () => void;
}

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

/** What a reviewer can do with one row of the queue, which was read at `revision`. */
export function useRowCommands(cursor: Cursor, revision: number): RowCommands {
  const correctedLabelOf = useCorrectedLabels();
  const adoption = useAdoption();
  const [opened, setOpened] = useState<OpenDialog>();
  const onClose = (): void => setOpened(undefined);

  const correctionOf: RowCommands["correctionOf"] = (item) =>
    item.review?.status === "PENDING" ? correctedLabelOf(item) : undefined;

  function decisionOn(item: QueuedFragment, verb: string, send: Decision["send"]): Required<Decision> {
    const words = `${verb} “${correctionOf(item) ?? rowWordingOf(item).subject}”`;
    const sendAndFollow = item.__typename === "MappingSuggestion" ? () => send().finally(readRescoredSoon) : send;
    return { words, send: sendAndFollow, row: { id: item.id, revision } };
  }
  function decideOn(item: QueuedFragment, verb: string, send: Decision["send"]): void {
    if (cursor.isUnseen) return;
    cursor.stay();
    decide(decisionOn(item, verb, send));
  }
  function open(dialog: OpenDialog): void {
    cursor.stay();
    setOpened(dialog);
  }

  function approve(item: QueuedFragment, id = item.id): void {
    const answer = item.rivals.find((rival) => rival.id === id) ?? item;
    const label = answer.__typename === "DismissalSuggestion" ? undefined : correctionOf(item);
    // A rival moves no child, since the reviewer has not seen which it would.
    const input = { ids: [id], label, adoptIds: id === item.id ? adoption.tickedIds(item) : [] };
    decideOn(item, "approving", queuedApproval(input));
  }

  function approveAsSame(item: QueuedFragment, sameAsId: string): void {
    const input = { ids: [item.id], sameAsId, label: correctionOf(item) };
    decideOn(item, "approving", queuedApproval(input));
  }

  function commandsFor(item: QueuedFragment): Commands {
    const ids = [item.id];
    const reject = (): void => decideOn(item, "rejecting", rejection({ ids }));
    const reopen = (): void => decideOn(item, "reopening", reopening(ids));
    if (item.review?.status !== "PENDING") {
      const isPartOfGraph = item.review?.status === "APPROVED" && item.__typename !== "DismissalSuggestion";
      return { o: !isPartOfGraph && { title: "Reopen", act: reopen } };
    }
    const verdicts = { a: { title: "Approve", act: () => approve(item) }, r: { title: "Reject", act: reject } };
    if (item.__typename === "MappingSuggestion") {
      const choose = (choice: Choice): void =>
        decideOn(item, "approving", queuedApproval(approvalOfChoice(answersOf(item), choice)));
      return {
        ...verdicts,
        ...relationCommands(item.targetKey, choose),
        c: { title: "Choose a target", act: () => open({ asksFor: "target", mapping: item }) },
      };
    }
    if (item.__typename === "EntitySuggestion")
      return { ...verdicts, e: { title: "Correct the name", act: () => open({ asksFor: "name", entity: item }) } };
    return {
      ...verdicts,
      p: "label" in item && { title: "Choose a parent", act: () => open({ asksFor: "parent", term: item }) },
      s: isNewTerm(item) && { title: "Same as…", act: () => open({ asksFor: "same", term: item }) },
      c: (item.__typename === "FilingSuggestion" || item.__typename === "TagSuggestion") && {
        title: "Choose a concept",
        act: () => open({ asksFor: "concept", filing: item }),
      },
      e:
        item.__typename === "TextSuggestion"
          ? { title: "Correct the text", act: () => open({ asksFor: "text", draft: item }) }
          : isNewTerm(item) && { title: "Correct the label", act: () => open({ asksFor: "label", term: item }) },
    };
  }

  const labelDialog = (item: QueuedFragment, listed: string): ReactNode => (
    <CorrectLabel
      listed={listed}
      corrected={correctionOf(item)}
      onCorrect={(label) => correctLabel(item, label)}
      onClose={onClose}
    />
  );

  function dialogFor(opened: OpenDialog): ReactNode {
    const propsFor = <Item extends QueuedFragment>(item: Item): DialogProps<Item> => ({
      item,
      onApprove: (input) => submit(decisionOn(item, "approving", queuedApproval(input))),
      onClose,
    });
    if (opened.asksFor === "concept") return <ChooseConcept {...propsFor(opened.filing)} />;
    if (opened.asksFor === "name") return labelDialog(opened.entity, opened.entity.name);
    if (opened.asksFor === "text") return <CorrectText {...propsFor(opened.draft)} />;
    if (opened.asksFor === "target") {
      const { item, onApprove } = propsFor(opened.mapping);
      return (
        <ChooseTarget
          name={rowWordingOf(item).subject}
          targetGraph={item.targetGraph}
          offered={answersOf(item)}
          onChoose={(choice) => onApprove(approvalOfChoice(answersOf(item), choice))}
          onClose={onClose}
        />
      );
    }
    const { asksFor, term } = opened;
    if (asksFor === "same") return <ChooseSame {...propsFor(term)} label={correctionOf(term)} />;
    return asksFor === "parent" ? (
      <ChooseParent {...propsFor(term)} label={correctionOf(term)} />
    ) : (
      labelDialog(term, term.label)
    );
  }
  return { correctionOf, adoption, commandsFor, approve, approveAsSame, dialog: opened && dialogFor(opened) };
}
