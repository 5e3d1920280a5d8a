// Every undo in the console goes through here.
import { extentText } from "../history/extent";
import { confirmed } from "../ui/Confirmation";
import { attempt } from "./actions";
import { readOnce } from "./client";
import { Refused } from "./failures";
import { ChangeExtentDocument, type EffectKind, UndoDocument } from "./generated/graphql";

/** One edit writes about this many things of a kind, at most. */
const MAX_EFFECTS_OF_AN_EDIT = 3;
/** One decision touches more suggestions than that, since it also settles its term's other answers. */
const MAX_SUGGESTIONS_OF_A_DECISION = 10;

/** For a change that the person has just made, and so knows. It is safe to repeat after a lost answer. */
export async function undo(changeId: string, send = attempt): Promise<void> {
  const result = await send(UndoDocument, { id: changeId });
  const isUndoneAlready = result.blockingChange?.undoes?.id === changeId;
  if (result.userErrors.length > 0 && !isUndoneAlready) throw new Refused(result);
}

/** For a change that is picked from a list, whose line does not show how far it reaches. False if the person backs out. */
export async function undoWithWarning(changeId: string): Promise<boolean> {
  const { node } = await readOnce(ChangeExtentDocument, { id: changeId });
  const change = node?.__typename === "Change" ? node : undefined;
  const isWide = change?.extent.some(isMoreThanOneEdit);
  if (change && (change.kind === "IMPORT" || isWide)) {
    const whole = change.kind === "IMPORT" ? "the whole import" : "the whole change";
    const isSure = await confirmed({
      title: `Undo ${whole}?`,
      text: `${change.summary}. It touched ${extentText(change.extent)}, and all of that is taken back. You can undo the undo in History.`,
      verb: `Undo ${whole}`,
    });
    if (!isSure) return false;
  }
  await undo(changeId);
  return true;
}

function isMoreThanOneEdit({ kind, count }: { kind: EffectKind; count: number }): boolean {
  return count > (kind === "SUGGESTION" ? MAX_SUGGESTIONS_OF_A_DECISION : MAX_EFFECTS_OF_AN_EDIT);
}
