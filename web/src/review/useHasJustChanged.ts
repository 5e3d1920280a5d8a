import { useEffect, useState } from "react";

/** About how long it takes to notice that something on the screen has been replaced. */
export const NOTICE_MS = 500;

/** Whether what is shown of one subject became something else a moment ago. Going to another subject is no change. */
export function useHasJustChanged(subject: string | undefined, shown: string): boolean {
  const [last, setLast] = useState({ subject, shown, isNew: false });
  if (last.subject !== subject || last.shown !== shown) setLast({ subject, shown, isNew: last.subject === subject });
  useEffect(() => {
    if (!last.isNew) return;
    const timer = setTimeout(() => setLast({ ...last, isNew: false }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [last]);
  return last.isNew;
}
