// The API key that this browser keeps, for the console and for GraphiQL.

export const STORAGE_ITEM = "key";

export function storedKey(): string | null {
  return localStorage.getItem(STORAGE_ITEM);
}

/** Keeps the key of a link that the server printed, and takes it out of the address bar. */
function takeKeyFromLink(): boolean {
  const key = /^#key=([\w-]+)$/.exec(location.hash)?.[1];
  if (!key) return false;
  history.replaceState(history.state, "", location.pathname + location.search);
  localStorage.setItem(STORAGE_ITEM, key);
  return true;
}

takeKeyFromLink();
// A link to the page that is open already does not load it again.
window.addEventListener("hashchange", () => {
  if (takeKeyFromLink()) location.reload();
});
