// Every undo in the console goes through here.
import { confirmed } from "../ui/Confirmation";
import { counted } from "../ui/format";
import { attempt } from "./actions";
import { client } from "./client";
import { Refused } from "./failures";
import { ChangeExtentDocument, UndoDocument } from "./generated/graphql";

/** One edit touches a concept, its parents and a few children. */
const FEW = 10;

/** For a change that the person has just made, and so knows. It is safe to repeat after a lost answer. */
export async function undo(changeId: string): Promise<void> {
  const result = await attempt(UndoDocument, { id: changeId });
  const isUndoneAlready = result.blockingChange?.undoes?.id === changeId;
  if (result.userErrors.length > 0 && !isUndoneAlready) throw new Refused(result);
}

/** For a change that is picked from a list, whose line does not show how far it reaches. False if the person backs out. */
export async function undoWithWarning(changeId: string): Promise<boolean> {
  const { data } = await client.query({
    query: ChangeExtentDocument,
    variables: { id: changeId },
    fetchPolicy: "no-cache",
  });
  const change = data?.node?.__typename === "Change" ? data.node : undefined;
  if (change && (change.kind === "IMPORT" || change.concepts.totalCount > FEW)) {
    const whole = change.kind === "IMPORT" ? "the whole import" : "the whole change";
    const isSure = await confirmed({
      title: `Undo ${whole}?`,
      text: `${change.summary}. It touched ${counted(change.concepts.totalCount, "concept")}, and all of that is taken back.`,
      verb: `Undo ${whole}`,
    });
    if (!isSure) return false;
  }
  await undo(changeId);
  return true;
}
