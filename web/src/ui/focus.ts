// When the control that has the focus leaves the page, a browser drops the focus to the top. These keep it nearby.

/** What can take the focus from a control inside it. */
export const FOCUS_HOLDERS = "li, section, dialog, main";

function focusHolder(holder: HTMLElement): void {
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

/** Call it with a control that is about to go. The focus moves to what holds it. */
export function focusAround(control: Element): void {
  const holder = control.parentElement?.closest<HTMLElement>(FOCUS_HOLDERS);
  if (holder) focusHolder(holder);
}

let parkedOn: HTMLElement | undefined;

/** Gives the focus to a row or a section, until a screen has a better place for it. */
export function parkFocus(holder: HTMLElement): void {
  focusHolder(holder);
  parkedOn = holder;
}

/** Whether the focus is nowhere, or only parked, so that a screen may move it to what has just loaded. */
export function isFocusLost(): boolean {
  return document.activeElement === document.body || document.activeElement === parkedOn;
}

/** If what had the focus has left the page, gives it to the page's heading, so that Tab goes on from there. */
export function rescueFocus(): void {
  const heading = document.querySelector<HTMLElement>("main h1");
  if (!heading || !isFocusLost()) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}
