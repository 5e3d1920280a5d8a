import type { ReactNode } from "react";
import { commit } from "../api/actions";
import { ProposeGapsDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { pathText } from "../ui/concepts";
import { counted } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { type OutlineNode, trailOf } from "./outline";

const LISTED_CONCEPTS = 200;

interface ProposeGapsProps {
  target: string;
  concepts: OutlineNode[];
  onStarted: (jobId?: string) => void;
  onClose: () => void;
}

export function ProposeGaps({ target, concepts, onStarted, onClose }: ProposeGapsProps): ReactNode {
  const graph = useGraphKey();
  async function propose(): Promise<void> {
    const { job } = await commit(ProposeGapsDocument, {
      input: { graph, target, conceptKeys: concepts.map(({ key }) => key) },
    });
    onStarted(job?.id);
  }
  return (
    <FormDialog
      title={`Propose ${counted(concepts.length, "new concept")} to “${target}”`}
      verb="Propose"
      submit={propose}
      onClose={onClose}
    >
      <p>
        Each has only a broader match. It goes to the review queue of “{target}”, as a new concept under that match, and
        is mapped to the new concept once that is approved.
      </p>
      <ul className="selected" aria-label="Concepts" tabIndex={0}>
        {concepts.slice(0, LISTED_CONCEPTS).map(({ key, label, parent }) => (
          <li key={key}>
            {label} <small>{pathText(trailOf(parent))}</small>
          </li>
        ))}
        {concepts.length > LISTED_CONCEPTS && (
          <li className="muted">and {(concepts.length - LISTED_CONCEPTS).toLocaleString()} more</li>
        )}
      </ul>
    </FormDialog>
  );
}
