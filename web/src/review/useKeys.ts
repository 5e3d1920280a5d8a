import { useLayoutEffect } from "react";

/** By key. One with a `title` also gets a button, and one that is false or undefined is not available. */
export type Commands = Record<string, { title?: string; act: () => void } | false | undefined>;

const ARROW_KEYS: Partial<Record<string, string>> = { ArrowDown: "j", ArrowUp: "k" };

function isMeantForSomethingElse(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  const isInField = (event.target as Element).closest("input, select, textarea") !== null;
  return isInField || document.querySelector("dialog[open]") !== null;
}

/** Runs a command by its key, unless the key is meant for a field or a dialog. */
export function useKeys(commands: Commands): void {
  // Not after the paint: a key that comes right behind another must act on the new row.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const command = commands[ARROW_KEYS[event.key] ?? event.key];
      if (!command || isMeantForSomethingElse(event)) return;
      event.preventDefault();
      command.act();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
