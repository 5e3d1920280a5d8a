import { type MouseEvent, useEffect } from "react";

/** For a button that goes once it is pressed. Another may take its place, and must not get the second click. */
export function ignoringDoubleClick(act: () => void): (event: MouseEvent) => void {
  return ({ detail: clickCount }) => {
    if (clickCount <= 1) act();
  };
}

/** A held Enter would press a button again and again, or submit the dialog that it has just opened. */
export function useSingleEnter(): void {
  useEffect(() => {
    function ignoreRepeat(event: KeyboardEvent): void {
      if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement))
        event.preventDefault();
    }
    document.addEventListener("keydown", ignoreRepeat);
    return () => document.removeEventListener("keydown", ignoreRepeat);
  }, []);
}
