import { useLayoutEffect } from "react";

export type Commands = Record<string, { title?: string; act: () => void } | false | undefined>;

/** Runs a command by its key, unless the key is meant for a field or a dialog. */
export function useKeys(commands: Commands): void {
  // Not after the paint: a key that comes right behind another must act on the new row.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const command = commands[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key];
      if (
        !command ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        (event.target as Element).closest("input, select, textarea") ||
        document.querySelector("dialog[open]")
      )
        return;
      event.preventDefault();
      command.act();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
