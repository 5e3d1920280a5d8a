import { useEffect } from "react";

export type Commands = Record<string, { title?: string; act: () => void } | false | undefined>;

/** Runs a command by its key, unless the key is meant for a field or a dialog. */
export function useKeys(commands: Commands): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const command = commands[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key];
      if (
        !command ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        (event.target as Element).closest("input, select, textarea, dialog")
      )
        return;
      event.preventDefault();
      command.act();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });
}
