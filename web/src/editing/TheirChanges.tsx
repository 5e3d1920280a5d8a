import type { MouseEvent, ReactNode } from "react";
import { languageName } from "../browse/text-names";
import { focusAround } from "../ui/focus";
import { combined, withoutBlanks } from "./drafts";
import { MeanwhileNotice } from "./MeanwhileNotice";
import type { Drafts } from "./useDrafts";

export interface KindWords {
  title: string;
  /** Whether it has room for both people's values. */
  isList?: boolean;
  /** By default, the values as they are, one on each line. */
  show?: (values: string[]) => string;
}

interface TheirChangesProps<Kind extends string> {
  drafts: Drafts<Kind>;
  describe: (kind: Kind) => KindWords;
}

/** `TheirChanges` in a notice of its own, once there are any. `subject` is such as "This entity". */
export function ChangedMeanwhile<Kind extends string>(props: TheirChangesProps<Kind> & { subject: string }): ReactNode {
  const { theirChanges } = props.drafts;
  if (theirChanges.length === 0) return null;
  return (
    <MeanwhileNotice
      title={`${props.subject} was changed while you were editing`}
      news={theirChanges.flatMap(({ theirs }) => theirs).join()}
    >
      <TheirChanges {...props} />
    </MeanwhileNotice>
  );
}

/** What others have changed, with a choice wherever it is what is being edited. */
export function TheirChanges<Kind extends string>({ drafts, describe }: TheirChangesProps<Kind>): ReactNode {
  return (
    <>
      <ul className="their-texts">
        {drafts.theirChanges.map(({ kind, language, before, theirs, clash }) => {
          const { title, isList, show } = describe(kind);
          const settle = (values: string[]) => (event: MouseEvent) => {
            focusAround(event.currentTarget);
            drafts.settle({ kind, language }, values);
          };
          return (
            <li key={`${kind} ${language}`}>
              <strong>
                {title}
                {language && ` in ${languageName(language)}`}
              </strong>
              <dl className="texts">
                <Values term="Before" values={before} show={show} />
                <Values term="Theirs" values={theirs} show={show} />
                {clash && <Values term="Yours" values={withoutBlanks(clash.values)} show={show} />}
              </dl>
              {clash && (
                <div className="row">
                  <button type="button" onClick={settle(clash.values)}>
                    Keep mine
                  </button>
                  <button type="button" onClick={settle(theirs)}>
                    Take theirs
                  </button>
                  {isList && (
                    <button type="button" onClick={settle(combined(clash, theirs))}>
                      Keep both
                    </button>
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ul>
      <p>
        {drafts.hasClash
          ? "Choose which to keep before you save."
          : "Save writes what now stands in this form, and leaves the rest as it is."}
      </p>
    </>
  );
}

const onLines = (values: string[]): string => values.join("\n");

function Values({
  term,
  values,
  show = onLines,
}: { term: string; values: string[] } & Pick<KindWords, "show">): ReactNode {
  return (
    <>
      <dt>{term}</dt>
      <dd>{values.length > 0 ? show(values) : <em>nothing</em>}</dd>
    </>
  );
}
