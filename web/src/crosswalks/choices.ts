// What a person says of a concept, here and in the review queue.
import type { ApproveSuggestionsInput, ClaimFragment, MappingRelation } from "../api/generated/graphql";
import type { Commands } from "../review/useKeys";
import { RELATIONS } from "./relations";

export type MappingAnswer = ClaimFragment & { __typename: "MappingSuggestion" };

export interface Choice {
  relation: MappingRelation;
  /** Absent with `NONE`. */
  targetKey?: string | null;
}

export function isSameChoice(one: Choice, other: Choice): boolean {
  return one.relation === other.relation && (one.targetKey ?? null) === (other.targetKey ?? null);
}

/** A choice that the model also made keeps its own suggestion. Any other amends the first. */
export function approvalOfChoice(answers: readonly MappingAnswer[], choice: Choice): ApproveSuggestionsInput {
  const same = answers.find((answer) => isSameChoice(answer, choice));
  return same ? { ids: [same.id] } : { ids: [answers[0].id], relation: choice.relation, targetKey: choice.targetKey };
}

/** A key for each relation. Without a target there is only `NONE`. */
export function relationCommands(targetKey: string | null | undefined, choose: (choice: Choice) => void): Commands {
  const commands: Commands = {};
  for (const relation of Object.keys(RELATIONS) as MappingRelation[]) {
    const { key, title } = RELATIONS[relation];
    const choice = relation === "NONE" ? { relation } : targetKey != null && { relation, targetKey };
    if (key && choice) commands[key] = { title, act: () => choose(choice) };
  }
  return commands;
}
