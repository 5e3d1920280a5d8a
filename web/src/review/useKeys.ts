import { useLayoutEffect } from "react";

/** By key. One with a `title` also gets a button, and one that is false or undefined is not available. */
export type Commands = Record<string, { title?: string; act: () => void } | false | undefined>;

const ARROW_KEYS: Partial<Record<string, string>> = { ArrowDown: "j", ArrowUp: "k" };

/** Previous and Next, the only commands that a held key or a double click repeats. */
export const STEP_KEYS = ["k", "j"];

const TEXT_FIELDS = "textarea, input:not([type=checkbox])";

/** A filter or a tick keeps the focus after it is used, so it must leave the letters to the queue. */
function isMeantForSomethingElse(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  const target = event.target as Element;
  const isInField = target.matches(TEXT_FIELDS) || (target.matches("select") && event.key in ARROW_KEYS);
  return isInField || document.querySelector("dialog[open]") !== null;
}

/** Runs a command by its key, unless the key is meant for a field or a dialog. */
export function useKeys(commands: Commands): void {
  // Not after the paint: a key that comes right behind another must act on the new row.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const key = ARROW_KEYS[event.key] ?? event.key;
      const command = commands[key];
      if (!command || isMeantForSomethingElse(event)) return;
      event.preventDefault();
      if (!event.repeat || STEP_KEYS.includes(key)) command.act();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
