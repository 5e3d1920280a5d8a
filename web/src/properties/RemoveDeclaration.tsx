import type { ReactNode } from "react";
import { useAction } from "../api/actions";
import type { AttributeHolder } from "../api/generated/graphql";
import { ActionButton } from "../ui/ActionButton";
import { confirmed } from "../ui/Confirmation";
import { Failure } from "../ui/states";

interface RemoveDeclarationProps {
  name: string;
  /** What goes with it, such as "values". */
  dependants: string;
  holder?: AttributeHolder;
  remove: () => Promise<unknown>;
}

/** The button that removes an attribute or a relation type. It asks first, since the list does not show how much it holds. */
export function RemoveDeclaration({ name, dependants, holder = "CONCEPT", remove }: RemoveDeclarationProps): ReactNode {
  const { run, busy, error, retry } = useAction();
  async function askAndRemove(): Promise<void> {
    const text = `Its ${dependants} are removed from every ${holder.toLowerCase()}. You can undo this.`;
    if (await confirmed({ title: `Remove “${name}”?`, text, verb: "Remove" })) await remove();
  }
  return (
    <>
      <ActionButton className="danger" aria-label={`Remove ${name}`} inactive={busy} onClick={() => run(askAndRemove)}>
        Remove
      </ActionButton>
      <Failure error={error} retry={retry} />
    </>
  );
}
