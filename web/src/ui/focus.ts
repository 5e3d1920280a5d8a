/** Call it with a control that is about to go. Focus moves to what holds it, and so does not fall to the top of the page. */
export function focusAround(control: Element): void {
  const holder = control.parentElement?.closest<HTMLElement>("li, section, dialog, main");
  if (!holder) return;
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

let parkedOn: HTMLElement | undefined;

/** Gives the focus to a row or a section, for want of a better place. */
export function parkFocus(holder: HTMLElement): void {
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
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
