import type { ReactNode } from "react";
import type { ClaimFragment } from "../api/generated/graphql";
import { Opinion } from "../language-model/Opinion";
import { wordingOf } from "../suggest/kinds";
import { ignoringDoubleClick } from "../ui/clicks";
import { pathText } from "../ui/concepts";
import { Confidence } from "../ui/Confidence";
import { type Commands, useKeys } from "./useKeys";

/** The keys 1 to 9 pick among this many. */
const KEYED_RIVALS = 9;

/** A suggestion that was decided on without being queued, or that a reviewer made, is stored with no confidence. */
export function KnownConfidence({ value }: { value: number }): ReactNode {
  return value > 0 && <Confidence value={value} />;
}

/** A term's or an item's other answers. With `onPick`, each can be approved instead, by its button or its digit. */
export function Rivals({ rivals, onPick }: { rivals: ClaimFragment[]; onPick?: (id: string) => void }): ReactNode {
  const commands: Commands = Object.fromEntries(
    rivals.slice(0, KEYED_RIVALS).map(({ id }, index) => [index + 1, onPick && { act: () => onPick(id) }]),
  );
  useKeys(commands);
  if (rivals.length === 0) return null;
  return (
    <div>
      <h3>Other answers</h3>
      <ol className="rows rivals" aria-label="Other answers">
        {rivals.map((rival, index) => (
          <li key={rival.id}>
            <span className="grow">{wordingOf(rival, pathText).claim}</span>
            <KnownConfidence value={rival.confidence} />
            {onPick && (
              <button
                aria-label={`Approve ${wordingOf(rival).claim}`}
                onClick={ignoringDoubleClick(() => onPick(rival.id))}
              >
                Approve {index < KEYED_RIVALS && <kbd>{index + 1}</kbd>}
              </button>
            )}
            <Opinion of={rival} />
          </li>
        ))}
      </ol>
    </div>
  );
}
