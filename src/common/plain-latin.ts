import anyAscii from "any-ascii";

const LATIN_BEYOND_ASCII = /(?![a-zA-Z])\p{sc=Latin}/gu;

/** With its Latin letters in ASCII. Other scripts stay, since their readers would not know a word that was spelt out. */
export function withPlainLatin(text: string): string {
  return text.replaceAll(LATIN_BEYOND_ASCII, (letter) => anyAscii(letter) || letter);
}
