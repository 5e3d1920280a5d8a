/** Call it with a control that is about to go. Focus moves to what holds it, and so does not fall to the top of the page. */
export function focusAround(control: Element): void {
  const holder = control.parentElement?.closest<HTMLElement>("li, section, dialog, main");
  if (!holder) return;
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}
