import { type ReactNode, useState } from "react";
import { accepted, mutate } from "../api/actions";
import { AddMappingDocument, RemoveMappingDocument } from "../api/generated/graphql";
import { decide, type Decision, setReport, submit } from "../review/line";
import { queuedApproval, rejection } from "../review/requests";
import { useHasJustChanged } from "../review/useHasJustChanged";
import type { Commands } from "../review/useKeys";
import { approvalOfChoice, type Choice, isSameChoice, relationCommands } from "./choices";
import { ChooseTarget } from "./ChooseTarget";
import type { OutlineNode } from "./outline";
import { OPEN_STATES, type ReadCrosswalk } from "./progress";
import type { ShownConcept } from "./useCurrentConcept";
import { rowIdOf, type SourceList } from "./useSourceList";

interface Situation {
  crosswalk: ReadCrosswalk;
  list: SourceList;
  concept?: ShownConcept;
  /** The concept of the target that the person has gone to in its tree. */
  picked?: OutlineNode;
  onDecided: () => void;
}

interface MappingCommands {
  commands: Commands;
  /** Approves another answer than the surest. */
  approve: (answerId: string) => void;
  /** It holds its own copy of the concept, so a colleague's decision meanwhile is refused and not overwritten. */
  dialog: ReactNode;
}

const summaryOf = (choices: readonly Choice[] = []): string =>
  JSON.stringify(choices.map(({ relation, targetKey }) => [relation, targetKey]));

function decisionOn(
  concept: ShownConcept,
  verb: string,
  send: Decision["send"],
  answerId?: string,
): Required<Decision> {
  const row = { id: rowIdOf(concept.key, answerId), revision: concept.revision };
  return { words: `${verb} “${concept.label}”`, send, row };
}

/** Undefined if the concept is mapped in just that way. */
function mapping(concept: ShownConcept, targetGraph: string, choice: Choice): Required<Decision> | undefined {
  const { id: conceptId, version, answers, mappings } = concept;
  if (answers.length > 0) return decisionOn(concept, "mapping", queuedApproval(approvalOfChoice(answers, choice)));
  if (mappings.some((own) => !own.isBroken && isSameChoice(own, choice))) return undefined;
  // Of several mappings, it is not clear which one a new target stands in for, so they stay.
  const input = { conceptId, version, targetGraph, ...choice, replace: mappings.length === 1 };
  return decisionOn(concept, "mapping", () => mutate(AddMappingDocument, { input }).then(accepted));
}

/** What an editor can do with the current concept of a crosswalk. */
export function useMappingCommands({ crosswalk, list, concept, picked, onDecided }: Situation): MappingCommands {
  const { targetGraph } = crosswalk;
  const [choosingFor, setChoosingFor] = useState<ShownConcept>();
  const [ownSteps, setOwnSteps] = useState(0);
  // A decision scores its neighbours again, so the answers on the screen can change just before a key is pressed.
  const subject = concept && `${concept.key} ${ownSteps}`;
  const isFirstUnseen = useHasJustChanged(
    subject,
    [summaryOf(concept?.answers.slice(0, 1)), summaryOf(concept?.mappings), concept?.targetKey].join(),
  );
  const areOthersUnseen = useHasJustChanged(subject, summaryOf(concept?.answers));

  /** After a concept that left something to do, goes on to the next such. A correction stays where it is. */
  function goOn(): void {
    const state = list.current && list.stateOf(list.current);
    list.moveTo(state && OPEN_STATES.includes(state) ? list.ahead.at(0) : undefined);
    onDecided();
  }
  function send(decision: Required<Decision> | undefined, then = goOn, isUnseen = isFirstUnseen): void {
    if (isUnseen) return setReport({ text: "The answer had just changed, so nothing was decided.", isMixed: true });
    if (decision) decide(decision);
    setOwnSteps(ownSteps + 1);
    then();
  }
  const stay = (): void => list.moveTo(undefined);

  function approve(answerId: string, isUnseen = areOthersUnseen): void {
    if (concept) send(decisionOn(concept, "mapping", queuedApproval({ ids: [answerId] })), goOn, isUnseen);
  }

  function commandsFor(concept: ShownConcept): Commands {
    const { id: conceptId, version, answers, mappings } = concept;
    const first = answers.at(0);
    const targetKey = picked?.key ?? concept.targetKey;
    const reject = (id: string): Required<Decision> =>
      decisionOn(concept, "rejecting an answer for", rejection({ ids: [id] }), id);
    const removal = (): ReturnType<Decision["send"]> =>
      mutate(RemoveMappingDocument, { input: { conceptId, version, targetGraph } }).then(accepted);
    // With another target in hand, "Approve" could mean either.
    const isAboutFirst = first !== undefined && (!picked || picked.key === first.targetKey);
    return {
      a: isAboutFirst && { title: "Approve", act: () => approve(first.id, isFirstUnseen) },
      r: isAboutFirst && { title: "Reject", act: () => send(reject(first.id), stay) },
      ...(crosswalk.target && {
        ...relationCommands(targetKey, (choice) => send(mapping(concept, targetGraph, choice))),
        c: { title: "Choose a target", act: () => setChoosingFor(concept) },
      }),
      d: mappings.length > 0 && {
        title: mappings.length > 1 ? "Remove the mappings" : "Remove the mapping",
        act: () => send(decisionOn(concept, "unmapping", removal), stay),
      },
    };
  }

  async function choose(chosenFor: ShownConcept, choice: Choice): Promise<void> {
    const decision = mapping(chosenFor, targetGraph, choice);
    if (decision) await submit(decision);
    goOn();
  }
  const dialog = choosingFor && (
    <ChooseTarget
      name={choosingFor.label}
      targetGraph={targetGraph}
      offered={[
        ...choosingFor.answers,
        ...choosingFor.mappings.map(({ relation, target }) => ({ relation, targetPath: target?.paths[0] ?? [] })),
      ]}
      onChoose={(choice) => choose(choosingFor, choice)}
      onClose={() => setChoosingFor(undefined)}
    />
  );
  return { commands: concept ? commandsFor(concept) : {}, approve, dialog };
}
