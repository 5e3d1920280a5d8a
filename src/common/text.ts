import { Refusal } from "./refusal.js";

/** In UTF-16 units. A key of this length still fits in a B-tree entry. */
export const MAX_LENGTH = { key: 800, label: 2000, definition: 20_000, document: 1_000_000 };

/** Postgres refuses NUL, and silently replaces half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !text.includes("\0") && text.isWellFormed();
}

/** Refuses text that is blank, too long, or that could not be stored as it is. `field` names it in the message. */
export function checkedText(text: string, field: string, maxLength: number): string {
  const refuse = (fault: string): Refusal => new Refusal("INVALID", `The ${field} ${fault}.`, [field]);
  if (text.length > maxLength) throw refuse(`has ${text.length} characters, and the limit is ${maxLength}`);
  if (text.trim() === "") throw refuse("is empty");
  if (!isStorable(text)) throw refuse("contains a NUL character or half of a surrogate pair");
  return text;
}

/** With single spaces and composed accents. */
export function onOneLine(text: string): string {
  return text.normalize().trim().replaceAll(/\s+/g, " ");
}

export function cleanLabel(label: string, field = "label", maxLength = MAX_LENGTH.label): string {
  return onOneLine(checkedText(label, field, maxLength));
}

/** Full-width letters, digits and signs become plain ones, and so do special spaces. */
export function narrowed(text: string): string {
  return text.replaceAll(/[\s\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"));
}

export function cleanKey(key: string): string {
  return checkedText(key, "key", MAX_LENGTH.key).trim();
}

/** A blank definition is no definition. */
export function cleanDefinition(definition: string | null | undefined): string | undefined {
  if (!definition?.trim()) return undefined;
  return cleanProse(definition, "definition");
}

/** For the texts that may be long, and keep their line breaks. */
export function cleanProse(text: string, field: string): string {
  return checkedText(text, field, MAX_LENGTH.definition).trim().replaceAll("\r\n", "\n");
}

/** Where a term stands in its own source, such as "Home > Kitchen". A blank path is no path. */
export function cleanPath(path: string | null | undefined): string | undefined {
  return path?.trim() ? cleanLabel(path, "path") : undefined;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function checkedRange(value: number, field: string, least: number, most: number): number {
  if (value >= least && value <= most) return value;
  throw new Refusal("INVALID", `${field} must be from ${least} to ${most}, not ${value}.`, [field]);
}

/** A description stays exactly as given, because spans are offsets into it. */
export function checkedDescription(description: string): string {
  return checkedText(description, "description", MAX_LENGTH.definition);
}
