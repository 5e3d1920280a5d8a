import { type MappedConceptFragment, MappedConceptsDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import type { Line } from "../review/line";
import type { MappingAnswer } from "./choices";
import type { OutlineNode } from "./outline";
import { rowIdOf, type SourceList } from "./useSourceList";

/** So many of the concepts to come are read with the current one, so that the next key need not wait. */
const READ_AHEAD = 6;

export interface ShownConcept extends MappedConceptFragment {
  /** The graph's revision when it was read. */
  revision: number;
  /** Those that are pending, surest first. */
  answers: MappingAnswer[];
  /** The surest target that is suggested, or else the one that it is mapped to. */
  targetKey?: string;
  targetLabel?: string;
}

interface CurrentConcept {
  query: { error?: Error; loading: boolean; refetch: () => Promise<unknown> };
  /** Absent until it has been read, and again from a decision on it until that has been read back. */
  concept?: ShownConcept;
}

export function useCurrentConcept(
  target: string,
  { current, ahead }: SourceList,
  neighbours: (OutlineNode | undefined)[],
  { knownFrom }: Line,
): CurrentConcept {
  const nodes = [current, ...neighbours, ...ahead.slice(0, READ_AHEAD)];
  const keys = [...new Set(nodes.flatMap((node) => node?.key ?? []))];
  const query = useLiveQuery(MappedConceptsDocument, { graph: useGraphKey(), target, keys });
  const { revision = 0, conceptsByKeys = [] } = query.data?.graph ?? {};
  const read = conceptsByKeys.find((concept) => concept && concept.key === current?.key);
  if (!read) return { query };

  const isDecided = (answerId?: string): boolean => revision < (knownFrom[rowIdOf(read.key, answerId)] ?? 0);
  if (isDecided()) return { query };
  const answers = read.mappingSuggestions.filter(({ id }) => !isDecided(id));
  const [suggested, mapped] = [
    answers.find(({ targetKey }) => targetKey !== null),
    read.mappings.find((own) => own.target),
  ];
  const targetKey = (suggested ?? mapped)?.targetKey ?? undefined;
  const targetLabel = (suggested?.targetPath.at(-1) ?? mapped?.target)?.label;
  return { query, concept: { ...read, revision, answers, targetKey, targetLabel } };
}
