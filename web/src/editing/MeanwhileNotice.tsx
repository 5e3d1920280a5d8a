import { type ReactNode, useEffect, useRef } from "react";

interface MeanwhileNoticeProps {
  title: string;
  /** The notice scrolls into view whenever this changes. */
  news?: string | number;
  children: ReactNode;
}

/** Where a dialog says what other people have done since it opened. */
export function MeanwhileNotice({ title, news, children }: MeanwhileNoticeProps): ReactNode {
  const notice = useRef<HTMLElement>(null);
  useEffect(() => {
    notice.current?.scrollIntoView({ block: "nearest" });
  }, [news]);
  return (
    <section ref={notice} className="notice meanwhile" aria-label="Changed meanwhile">
      <h3 aria-live="assertive">{title}</h3>
      {children}
    </section>
  );
}

/** The form needs this tick. Give it a `key` that changes with each further change, which unticks it. */
export function GoAhead(): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" required />
      Go ahead all the same
    </label>
  );
}

/** For the notice about something that has been deleted or taken out of use. */
export function TextIsKept(): ReactNode {
  return <p>What you typed stays here for you to copy. If that change is undone in History, you can go on.</p>;
}
