import { useEffect } from "react";
import { FOCUS_HOLDERS, parkFocus } from "./focus";

/**
 * Many buttons go once they have done their work, and the browser then drops the focus to the top of the page. This gives
 * it to the nearest row or section that held the button, so that Tab goes on from there.
 */
export function useFocusRescue(): void {
  useEffect(() => {
    let focused: Element | undefined;
    let holders: HTMLElement[] = [];

    function remember(event: FocusEvent): void {
      focused = event.target as Element;
      holders = event
        .composedPath()
        .filter((node) => node instanceof HTMLElement && node.matches(FOCUS_HOLDERS)) as HTMLElement[];
    }
    function rescue(): void {
      if (!focused || focused.isConnected || document.activeElement !== document.body) return;
      const holder = holders.find(({ isConnected }) => isConnected) ?? document.querySelector("main");
      if (holder) parkFocus(holder);
    }

    // A frame later, so that a screen that knows a better place has its turn first.
    const observer = new MutationObserver(() => {
      if (focused?.isConnected === false) requestAnimationFrame(rescue);
    });
    observer.observe(document.body, { childList: true, subtree: true });
    document.addEventListener("focusin", remember);
    return () => {
      observer.disconnect();
      document.removeEventListener("focusin", remember);
    };
  }, []);
}
