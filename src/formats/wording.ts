// A message about a file names an option as its reader knows it: a parameter of the URL, a flag, or a control of the console.
// Messages never spell an option out. They ask `optionName` or `setting`, so nothing has to be rewritten afterwards.
import { AsyncLocalStorage } from "node:async_hooks";
import { z } from "zod";

export const WordingOption = z.enum(["api", "command", "console"]).optional();
export type Wording = NonNullable<z.output<typeof WordingOption>>;

export interface Control {
  /** Its label in the console. */
  title: string;
  /** By the option's value: what the console calls it. */
  choices?: Partial<Record<string, string>>;
  /** The option that it sets, where several controls set the same one. */
  option?: string;
  /** It is a choice in each column's list of roles. */
  isRole?: boolean;
}

/** The options that messages name. A test checks that the console has each title and choice. */
export const CONTROLS = {
  encoding: { title: "Encoding", choices: { "utf-16": "UTF-16", "windows-1252": "Western (Windows-1252)" } },
  format: { title: "Format", choices: { paths: "List of paths", outline: "Indented outline" } },
  headerRow: { title: "Header row" },
  hierarchy: {
    title: "Parents come from",
    choices: {
      parents: "A parent column",
      levels: "Level columns",
      path: "A path column",
      depth: "A depth column",
      codes: "The codes",
      indentation: "Indentation",
      none: "Nowhere",
    },
  },
  identity: { title: "One concept for each", choices: { label: "Label" } },
  pathSeparator: { title: "Paths are divided by", choices: { ">": "The sign >", "/": "A slash" } },
  definedParents: { title: "Parents in definitions", choices: { read: "Read", ignore: "Ignored" } },
  links: { title: "Concepts of an entity found by key", choices: { add: "Add to them" } },
  columns: { title: "Role", choices: { id: "Id", label: "Label", parent: "Parent", ignored: "Ignored" } },
  idRole: { title: "Id", option: "idColumn", isRole: true },
  labelRole: { title: "Label", option: "labelColumn", isRole: true },
  levelRole: { title: "Label of a level", option: "levelColumns", isRole: true },
  idField: { title: "Id field", option: "idColumn" },
  labelField: { title: "Label field", option: "labelColumn" },
  parentField: { title: "Parent field", option: "parentColumn" },
  keyColumn: { title: "Key column", option: "idColumn" },
  nameColumn: { title: "Name column", option: "labelColumn" },
  target: { title: "Graph that the mappings lead to" },
  conceptColumn: { title: "Concept column", choices: { "": "None" } },
} satisfies Record<string, Control>;
type ControlName = keyof typeof CONTROLS;

const current = new AsyncLocalStorage<Wording>();

/** All the messages that `work` writes are for that reader. */
export function inWording<T>(wording: Wording | undefined, work: () => T): T {
  return current.run(wording ?? "api", work);
}

export function isControl(name: unknown): name is ControlName {
  return typeof name === "string" && Object.hasOwn(CONTROLS, name);
}

/** Such as `labelColumn`, `--label-column` or `the role “Label”`. */
export function optionName(name: ControlName): string {
  const { title, option = name, isRole }: Control = CONTROLS[name];
  switch (current.getStore()) {
    case "console":
      return isRole ? `the role “${title}”` : `“${title}”`;
    case "command":
      return `--${option.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    default:
      return option;
  }
}

/** Such as `headerRow=0`, `--header-row 0` or `“Header row” set to 0`. Several values are those of a list. */
export function setting(name: ControlName, ...values: string[]): string {
  const { choices }: Control = CONTROLS[name];
  const list = values.join();
  switch (current.getStore()) {
    case "console":
      return `${optionName(name)} set to ${values.map((value) => (choices ? `“${choices[value] ?? value}”` : value)).join(", ")}`;
    case "command":
      // A shell would take the bare sign for a redirection.
      return `${optionName(name)} ${list === ">" || list === "" ? `'${list}'` : list}`;
    default:
      return `${optionName(name)}=${list}`;
  }
}
