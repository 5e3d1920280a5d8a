import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { FormDialog } from "./FormDialog";

interface Question {
  title: string;
  text: string;
  /** The button that says yes. */
  verb: string;
}

const openQuestion = makeVar<(Question & { answer: (isYes: boolean) => void }) | null>(null);

/** Asks before a step that a person may not expect, from anywhere in the console. */
export function confirmed(question: Question): Promise<boolean> {
  openQuestion()?.answer(false);
  return new Promise((answer) => openQuestion({ ...question, answer }));
}

/** Shows what `confirmed` asks. */
export function Confirmation(): ReactNode {
  const question = useReactiveVar(openQuestion);
  if (!question) return null;
  const { title, text, verb, answer } = question;
  function close(): void {
    // The dialog closes after a yes too, but only the first answer counts.
    answer(false);
    openQuestion(null);
  }
  return (
    <FormDialog title={title} verb={verb} submit={() => Promise.resolve(answer(true))} onClose={close}>
      <p>{text}</p>
    </FormDialog>
  );
}
