// How the command line names and shows each kind of suggestion.
import { counted, onOneLine } from "../common/text.js";
import type {
  ClaimFragment,
  RankedDismissalFragment,
  RankedParentFragment,
  RankedSynonymFragment,
  SuggestionKind,
} from "./generated/graphql.js";
import { wrapped } from "./output.js";

/** `flag` is the value of `--kind`. `approval` says what approving does to them. */
export const SUGGESTION_KINDS: Record<SuggestionKind, { flag: string; approval: string }> = {
  PARENT: { flag: "parent", approval: "placed under a parent" },
  SYNONYM: { flag: "synonym", approval: "already there: added as synonyms" },
  DISMISSAL: { flag: "dismissal", approval: "not ours: set aside" },
  CONCEPT: { flag: "concept", approval: "extracted concepts: linked to their entities" },
  MEMBER: { flag: "member", approval: "set members: added to their concepts" },
  ENTITY: { flag: "entity", approval: "names: added as entities" },
  FILING: { flag: "filing", approval: "items: filed under a concept" },
  TAG: { flag: "tag", approval: "tags: added to their documents" },
  TEXT: { flag: "text", approval: "drafted texts: added to their concepts" },
  RELATION: { flag: "relation", approval: "relations: added between their entities" },
  MAPPING: { flag: "mapping", approval: "mappings: added to their concepts" },
};

/** A suggestion from the queue, or one of the answers to `suggest`. */
type Claim = ClaimFragment | RankedParentFragment | RankedSynonymFragment | RankedDismissalFragment;

type QueuedParent = Extract<ClaimFragment, { __typename: "ParentSuggestion" }>;

/** Only the queue has terms under other terms or at the top, and moves. */
type Position = Pick<RankedParentFragment, "path" | "adopts"> &
  Partial<Pick<QueuedParent, "termPath" | "atTop" | "replacesParent">>;

/** What a suggestion is about, and what it says of that. */
export function wordsOf(claim: Claim): { subject: string; answer: string } {
  switch (claim.__typename) {
    case "ParentSuggestion":
      return { subject: claim.label, answer: positionText(claim) };
    case "SynonymSuggestion":
      return { subject: claim.label, answer: `already there as ${pathText(claim.path)}` };
    case "DismissalSuggestion":
      return { subject: claim.label, answer: "not ours" };
    case "ConceptSuggestion":
      return {
        subject: claim.entity?.name ?? "an entity that is not stored",
        answer: `instance of ${claim.span.text}`,
      };
    case "MemberSuggestion":
      return { subject: claim.name, answer: `one of ${claim.concept?.label ?? claim.className ?? "a set"}` };
    case "EntitySuggestion": {
      const aliases = claim.aliases.length > 0 ? `, also ${claim.aliases.join(", ")}` : "";
      return { subject: claim.name, answer: `new ${claim.type.toLowerCase()} (${claim.count}×)${aliases}` };
    }
    case "FilingSuggestion":
      return { subject: claim.name, answer: `file under ${pathText(claim.path)}` };
    case "TagSuggestion":
      return { subject: claim.name, answer: `tag with ${pathText(claim.path)}` };
    case "MappingSuggestion": {
      const { relation, targetGraph, targetPath } = claim;
      const answer = `${relation === "NONE" ? "no" : relation.toLowerCase()} match in ${targetGraph}`;
      return {
        subject: pathText(claim.path),
        answer: relation === "NONE" ? answer : `${answer}: ${pathText(targetPath)}`,
      };
    }
    case "RelationSuggestion":
      return {
        subject: claim.subject?.name ?? "a deleted entity",
        answer: `${claim.name} ${claim.object?.name ?? "a deleted entity"}\n${wrapped(onOneLine(claim.evidence?.span.text ?? ""))}`,
      };
    case "TextSuggestion": {
      const noun =
        claim.kind === "ALTERNATIVE_LABEL" ? "synonym" : claim.kind === "DEFINITION" ? "definition" : "label";
      return { subject: pathText(claim.path), answer: `${noun} (${claim.language}): ${claim.value}` };
    }
  }
}

/** How often the documents use a discovered term, and one place where they do. */
export function usageLines(claim: ClaimFragment): string[] {
  if (!("usage" in claim) || !claim.usage) return [];
  const { count, documentCount, example } = claim.usage;
  const sentence = example.before + example.span.text + example.after;
  return [wrapped(`${counted(count, "use")} in ${counted(documentCount, "document")}: “${sentence}”`)];
}

function positionText({ path, termPath = [], atTop, adopts, replacesParent }: Position): string {
  if (atTop) return "at the top";
  const verb = replacesParent ? `move from ${replacesParent.label} to` : "under";
  const parent = pathText([...path, ...termPath.map((label) => ({ label }))]);
  return `${verb} ${parent}${adopts.length > 0 ? `, above ${adopts.map(({ label }) => label).join(", ")}` : ""}`;
}

export function pathText(path: { label: string }[]): string {
  return path.map(({ label }) => label).join(" > ") || "a deleted concept";
}
