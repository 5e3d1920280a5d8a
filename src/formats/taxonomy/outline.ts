// A taxonomy from an outline, in which each line is below the nearest one above it that is indented less.
import { quoted } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { Warnings } from "../records.js";
import { type Line, type SourceFile, splitLines } from "../source-file.js";
import { setting } from "../wording.js";
import { CODE_THEN_LABEL } from "./code-parents.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";
import { type OutlineItem, outlineItems, TAB_WIDTH, TITLE_RANK } from "./outline-items.js";
import { withIds } from "./path-list.js";
import { addPaths, lineagesOf, PATH_SIGN } from "./path-tree.js";
import { share } from "./sheet-cells.js";
import { isThesaurus, readThesaurus } from "./thesaurus.js";

/** Four words or more, and a mark that ends them. */
const SENTENCE = /(\s\S+){3}[.!?]$/;
/** As in "Tools:" above a list of tools. */
const FINAL_COLON = /(?<=.):$/;

const mostHave = (items: Line[], pattern: RegExp): boolean => share(items, ({ text }) => pattern.test(text)) > 0.5;

/** As opposed to a flat list or a list of paths, whose lines may have stray spaces in front. */
export function isOutline({ head, extension }: SourceFile): boolean {
  const lines = head.split(/\r\n|\n|\r/).map((text, line) => ({ line, text }));
  const items = outlineItems(lines, extension);
  if (items.length === 0 || items.some(({ text }) => text.includes("\t"))) return false;
  if (extension === "csv" && mostHave(items, /[,;|]/)) return false;
  const nested = items.length - outermost(items).length;
  if (nested === 0) return extension === "md" && items[0].isMarked;

  // What look like headings may be the comments of a path list.
  const listed = items.filter(({ rank }) => rank >= 0);
  const roots = outermost(listed);
  const rootLabels = new Set(roots.map(({ text }) => text));
  const paths = listed.filter(({ text }) => PATH_SIGN.test(text) && rootLabels.has(text.split(PATH_SIGN)[0].trim()));
  if (paths.length * 2 >= nested || (mostHave(roots, PATH_SIGN) && mostHave(listed, PATH_SIGN))) return false;
  const meaninglessIndents = [roots.at(0)?.indent, "", " "];
  return items.some(({ indent }) => !meaninglessIndents.includes(indent)) || !areFew(nested, items.length);
}

function outermost(items: OutlineItem[]): OutlineItem[] {
  const top = items.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return items.filter(({ rank }) => rank === top);
}

/** So few lines may be indented by accident. */
function areFew(nested: number, all: number): boolean {
  return nested * 3 <= all;
}

export async function readOutline(file: SourceFile, records: ConceptRecords, options: ReadingOptions): Promise<void> {
  const { warnings } = records;
  const lines: Line[] = [];
  for await (const line of splitLines(file.text())) lines.push(line);
  if (isThesaurus(lines.map(({ text }) => text))) return readThesaurus(lines, records);
  const items = withoutProse(outlineItems(lines, file.extension), warnings);
  const tabbed = items.find(({ indent }) => indent.includes("\t"));
  if (tabbed && items.some(({ indent }) => indent.startsWith("  ")))
    warnings.flaw(
      tabbed.line,
      "The file is indented with both tabs and spaces.",
      `A tab counts as ${TAB_WIDTH} spaces.`,
    );

  const labelled = (withCodes(items) ?? withIds(items, (text) => text)).map(({ line, id, text }, index) => {
    const hasChildren = (items.at(index + 1)?.rank ?? -Infinity) > items[index].rank;
    return { line, id, depth: items[index].rank, label: hasChildren ? text.replace(FINAL_COLON, "") : text };
  });
  const entries = lineagesOf(labelled).map((lineage, index, all) => {
    const { line, id, depth, label } = labelled[index];
    const [parent, sibling] = [lineage.at(-2), all[Math.max(index - 1, 0)].at(lineage.length - 1)];
    if (parent && sibling && sibling.depth !== depth && depth >= 0)
      warnings.flaw(line, `${quoted(label)} lines up with no line above it.`, `It goes under ${quoted(parent.label)}.`);
    return { line, id, path: lineage.map(({ label }) => label) };
  });
  const nested = entries.filter(({ path }) => path.length > 1);
  if (!options.format && nested.length > 0 && areFew(nested.length, entries.length)) {
    const [parent, child] = nested[0].path.map(quoted);
    warnings.note(
      nested[0].line,
      `${child} is indented, so it goes under ${parent}. With ${setting("format", "paths")}, indentation is ignored.`,
    );
  }
  addPaths(records, entries, options);
}

/** Where every line starts with a number of its own, as in "510 Mathematics". */
function withCodes(items: OutlineItem[]): (Line & { id?: string })[] | undefined {
  const coded = items.map(({ line, text: whole }) => {
    const [, id = "", text = ""] = CODE_THEN_LABEL.exec(whole) ?? [];
    return { line, id, text };
  });
  const ids = new Set(coded.flatMap(({ id }) => (/^[A-Z]{0,3}[\d.]+$/.test(id) ? id : [])));
  return ids.size === items.length && items.every(({ isMarked }) => !isMarked) ? coded : undefined;
}

/** A Markdown document has a title, and sentences between its lists. */
function withoutProse(items: OutlineItem[], warnings: Warnings): OutlineItem[] {
  const isMostlyMarked = share(items, ({ isMarked }) => isMarked) > 0.5;
  const isSentence = ({ text, isMarked }: OutlineItem): boolean => isMostlyMarked && !isMarked && SENTENCE.test(text);
  const sentences = items.filter(isSentence);
  if (sentences.length > 0)
    warnings.note(
      sentences[0].line,
      `Sentences outside the lists are not kept (${counted(sentences.length, "line")}).`,
    );
  const kept = items.filter((item) => !isSentence(item));
  const [first, ...rest] = kept;
  const headings = rest.filter(({ rank }) => rank < 0);
  if (headings.length === 0 || first.rank !== TITLE_RANK || headings.some(({ rank }) => rank === TITLE_RANK))
    return kept;
  warnings.note(
    first.line,
    `${quoted(first.text)} is read as the title, not as a root, since it is the only heading of its level.`,
  );
  return rest;
}
