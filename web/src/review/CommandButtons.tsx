import type { ReactNode } from "react";
import { ignoringDoubleClick } from "../ui/clicks";
import { type Commands, STEP_KEYS } from "./useKeys";

const APPROVE_KEY = "a";

/** A button for each of the keys whose command is available and has a title. */
export function CommandButtons({ commands, keys }: { commands: Commands; keys: string[] }): ReactNode {
  return keys.map((key) => {
    const command = commands[key];
    if (!command || !command.title) return null;
    const onClick = STEP_KEYS.includes(key) ? command.act : ignoringDoubleClick(command.act);
    return (
      <button key={key} className={key === APPROVE_KEY ? "primary" : ""} onClick={onClick}>
        {command.title} <kbd>{key}</kbd>
      </button>
    );
  });
}
