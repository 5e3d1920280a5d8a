// Every undo in the console goes through here.
import { extentText } from "../history/extent";
import { confirmed } from "../ui/Confirmation";
import { attempt } from "./actions";
import { readOnce } from "./client";
import { Refused } from "./failures";
import {
  ChangeExtentDocument,
  type ChangeKind,
  type EffectKind,
  ReleasesOfChangeDocument,
  UndoDocument,
} from "./generated/graphql";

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
export async function undoWithWarning(graph: string, changeId: string): Promise<boolean> {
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
  } else if (change?.extent.some(({ kind }) => kind === "RELEASE")) {
    if (!(await mayChangeLiveRelease(graph, changeId, change))) return false;
  }
  await undo(changeId);
  return true;
}

/** Asks if sites would get another release. If this one is published a moment later, the server refuses the undo. */
async function mayChangeLiveRelease(
  graph: string,
  id: string,
  { kind, summary }: { kind: ChangeKind; summary: string },
): Promise<boolean> {
  const data = await readOnce(ReleasesOfChangeDocument, { graph, id });
  const live = data.graph?.publishedRelease?.name;
  const effects = data.node?.__typename === "Change" ? data.node.effects.nodes : [];
  if (effects.some(({ title }) => title === live))
    return confirmed({
      title: `Take the live release “${live}” offline?`,
      text: `${summary}. Undoing that gives sites the release that was published before it, or none if there is no such release.`,
      verb: "Take it offline",
    });
  // Only the undoing of a withdrawal, or of an undoing, can publish one.
  if (kind === "RELEASE" || kind === "PUBLISH") return true;
  return confirmed({
    title: "Undo this change to the releases?",
    text: `${summary}. Undoing that can publish a release again${live ? `, in place of “${live}”` : ""}.`,
    verb: "Undo it",
  });
}

function isMoreThanOneEdit({ kind, count }: { kind: EffectKind; count: number }): boolean {
  return count > (kind === "SUGGESTION" ? MAX_SUGGESTIONS_OF_A_DECISION : MAX_EFFECTS_OF_AN_EDIT);
}
