import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { isAskingForKey } from "../api/key";
import { storedKey } from "../api/stored-key";

/** Stands in for every page, since each shows the draft. On a server with a public graph, a browser with no key is a viewer. */
export function ViewerNotice(): ReactNode {
  const { key } = useAccess();
  const caller = storedKey() ? `The key “${key?.name}” is a viewer’s, and` : "A visitor with no key";
  return (
    <main className="page">
      <h1>The console needs a reader’s key</h1>
      <p>
        {caller} can only read published releases, through the API. The console shows the draft, so it needs the key of
        a reader, an editor or an admin.
      </p>
      <div className="row">
        <button className="primary" onClick={() => isAskingForKey(true)}>
          Enter a key
        </button>
      </div>
    </main>
  );
}
