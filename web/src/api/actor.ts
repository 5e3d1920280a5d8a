// The name that a person types, which the history records with each of their changes.
import { makeVar } from "@apollo/client";

const STORAGE_ITEM = "actor";

export function storedActor(): string {
  return localStorage.getItem(STORAGE_ITEM) ?? "";
}

/** As its field shows it. All tabs share the name. */
export const typedActor = makeVar(storedActor());

export function storeActor(typed: string): void {
  localStorage.setItem(STORAGE_ITEM, typed.trim());
  typedActor(typed);
}

window.addEventListener("storage", ({ key }) => {
  if (key === STORAGE_ITEM) typedActor(storedActor());
});
