import type { MouseEvent } from "react";

/** For a button that goes once it is pressed. Another may take its place, and must not get the second click. */
export function ignoringDoubleClick(act: () => void): (event: MouseEvent) => void {
  return ({ detail: clickCount }) => {
    if (clickCount <= 1) act();
  };
}
