import type { ReactNode } from "react";
import { ignoringDoubleClick } from "../ui/clicks";
import { Loading } from "../ui/states";
import { useKeys } from "./useKeys";

/** Stands in for the current suggestion after the last row, so that one key too many decides nothing that was skipped. */
export function PastTheEnd({ isLoading, onBack }: { isLoading: boolean; onBack: () => void }): ReactNode {
  useKeys({ k: { act: onBack } });
  return (
    <section className="card stack" aria-label="No current suggestion">
      {isLoading ? (
        <Loading />
      ) : (
        <p role="status">This is the end of the queue. The rows that you passed are still in the list.</p>
      )}
      <div className="row end steps">
        <button onClick={ignoringDoubleClick(onBack)}>
          Previous <kbd>k</kbd>
        </button>
      </div>
    </section>
  );
}
