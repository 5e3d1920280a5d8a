// The labels that a reviewer has corrected. The server gets one with the approval, and until then the tab keeps it.
import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";

const STORAGE_ITEM = "corrected-labels";

/** One of a term's answers. A correction is the term's, so it outlives the answer that it was made on. */
interface Answer {
  id: string;
  rivals: { id: string }[];
}

/** By the id of each answer. */
type Labels = Partial<Record<string, string>>;

const labels = makeVar(JSON.parse(sessionStorage.getItem(STORAGE_ITEM) ?? "{}") as Labels);

const idsOf = ({ id, rivals }: Answer): string[] => [id, ...rivals.map((rival) => rival.id)];

/** With no label, the term goes back to how it was listed. */
export function correctLabel(answer: Answer, label?: string): void {
  labels({ ...labels(), ...Object.fromEntries(idsOf(answer).map((id) => [id, label])) });
  sessionStorage.setItem(STORAGE_ITEM, JSON.stringify(labels()));
}

export function useCorrectedLabels(): (answer: Answer) => string | undefined {
  const byId = useReactiveVar(labels);
  return (answer) =>
    idsOf(answer)
      .map((id) => byId[id])
      .find(Boolean);
}
