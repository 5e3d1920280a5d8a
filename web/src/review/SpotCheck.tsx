import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { commit, useAction } from "../api/actions";
import { type QueueFilter, StartSpotCheckDocument, WaitingSampleDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { Field } from "../ui/forms";
import { Failure } from "../ui/states";
import { sampleWithin } from "./Filters";

const SIZES = [30, 50, 100, 200];

interface SpotCheckProps {
  filter: QueueFilter;
  /** Shows the sample in the queue, where it is decided. */
  onDecide: () => void;
}

/** Draws a random sample of what the filter selects, or goes back to one. */
export function SpotCheck({ filter, onDecide }: SpotCheckProps): ReactNode {
  const graph = useGraphKey();
  const [size, setSize] = useState(SIZES[0]);
  const drawing = useAction();
  const { data } = useQuery(WaitingSampleDocument, {
    variables: { graph, filter: sampleWithin(filter) },
    fetchPolicy: "network-only",
  });
  const waiting = data?.graph?.reviewQueue.totalCount ?? 0;

  async function draw(): Promise<void> {
    await commit(StartSpotCheckDocument, { input: { graph, filter, size } });
    onDecide();
  }

  return (
    <div className="stack" role="group" aria-label="Spot check">
      <div className="row bottom">
        <Field label="Sample size">
          <select value={size} onChange={({ target }) => setSize(Number(target.value))}>
            {SIZES.map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        </Field>
        <ActionButton type="button" inactive={drawing.busy} onClick={() => drawing.run(draw)}>
          Draw a sample to check
        </ActionButton>
        {waiting > 0 && (
          <button type="button" onClick={onDecide}>
            Go on with {counted(waiting, "drawn suggestion")}
          </button>
        )}
      </div>
      <Failure error={drawing.error} />
    </div>
  );
}
