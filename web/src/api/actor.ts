// The name that a person types, which the history records with each of their changes.

const STORAGE_ITEM = "actor";

export function storedActor(): string {
  return localStorage.getItem(STORAGE_ITEM) ?? "";
}

export function storeActor(name: string): void {
  localStorage.setItem(STORAGE_ITEM, name);
}
