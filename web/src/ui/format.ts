export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** Such as "1 concept" or "1,200 concepts". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
}

export function dateAndTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function shortened(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/** A name as the server stores it: on one line, with single spaces. */
export function asStoredName(name: string): string {
  return name.normalize().trim().replaceAll(/\s+/g, " ");
}
