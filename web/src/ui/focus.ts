/** Call it with a control that is about to go. Focus moves to what holds it, and so does not fall to the top of the page. */
export function focusAround(control: Element): void {
  const holder = control.parentElement?.closest<HTMLElement>("li, section, dialog, main");
  if (!holder) return;
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

/** If what had the focus has left the page, gives it to the page's heading, so that Tab goes on from there. */
export function rescueFocus(): void {
  const heading = document.querySelector<HTMLElement>("main h1");
  // `useFocusRescue` may have parked it on the page as a whole, while the heading was still on its way.
  if (!heading || !document.activeElement?.matches("body, main")) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}
