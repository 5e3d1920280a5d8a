import type { ComponentProps, ReactNode } from "react";

/** A button that ignores presses while it is `inactive`. Unlike a disabled one, it keeps the focus meanwhile. */
export function ActionButton({
  inactive,
  onClick,
  ...rest
}: ComponentProps<"button"> & { inactive?: boolean }): ReactNode {
  return (
    <button
      {...rest}
      aria-disabled={inactive}
      // Prevented, because a button in a form would submit it.
      onClick={(event) => (inactive ? event.preventDefault() : onClick?.(event))}
    />
  );
}
