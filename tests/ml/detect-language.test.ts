import { expect, it } from "vitest";
import { detectOtherLanguage } from "../../src/ml/language/detect-language.js";
import { CHINESE, ENGLISH, FRENCH, GERMAN, NOT_FOREIGN } from "../support/word-lists.js";

const LISTS = { en: ENGLISH, de: GERMAN, fr: FRENCH, zh: CHINESE };

it.each(Object.keys(LISTS))("names the language of each list that is not in %s", async (expected) => {
  for (const [language, texts] of Object.entries(LISTS))
    expect(await detectOtherLanguage({ texts, expected })).toBe(language === expected ? undefined : language);
});

it.each(Object.entries(NOT_FOREIGN))("raises no alarm for %s", async (_name, texts) => {
  expect(await detectOtherLanguage({ texts, expected: "en-GB" })).toBeUndefined();
});

it("says nothing where it does not know the expected language", async () => {
  expect(await detectOtherLanguage({ texts: FRENCH, expected: "br" })).toBeUndefined();
});
