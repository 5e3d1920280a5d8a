// The API key that this browser sends, and what the server thinks of it.
import { makeVar } from "@apollo/client";
import { storedActor } from "./actor";
import { STORAGE_ITEM, storedKey } from "./stored-key";

/** Why the server refuses this browser's key, or its lack of one, while it does. */
export const keyProblem = makeVar<string | null>(null);
export const isAskingForKey = makeVar(false);

export function headers(): Record<string, string> {
  const key = storedKey();
  return {
    // The console edits in the graph's language, so the browser's own must not choose the labels.
    "accept-language": "*",
    "taxograft-actor": encodeURIComponent(storedActor()),
    ...(key && { authorization: `Bearer ${key}` }),
  };
}

/** Notes that the server refused a request sent with `authorization`, and returns why, in words for a person. */
export function noteKeyRefusal(authorization: string | undefined, serverMessage: string): string {
  const problem = authorization ? serverMessage : "This server needs an API key.";
  // A key that is only being tried, or that has been replaced meanwhile, says nothing of the present one.
  if (authorization !== headers().authorization) return problem;
  // Ask once: someone who has closed the prompt may want to copy their work first.
  if (keyProblem() === null) isAskingForKey(true);
  keyProblem(problem);
  return problem;
}

export function storeKey(key: string): void {
  localStorage.setItem(STORAGE_ITEM, key);
  keyProblem(null);
}

export function forgetKey(): void {
  localStorage.removeItem(STORAGE_ITEM);
  location.reload();
}

// A key that is entered in one tab serves the others too.
window.addEventListener("storage", (event) => {
  if (event.key !== STORAGE_ITEM || !event.newValue) return;
  keyProblem(null);
  isAskingForKey(false);
});
