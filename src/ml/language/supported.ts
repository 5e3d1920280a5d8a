import type { Language } from "./language.js";

const LANGUAGES = {
  en: async () => (await import("./english.js")).english,
  zh: async () => (await import("./chinese.js")).chinese,
};

export type SupportedLanguage = keyof typeof LANGUAGES;

export function isSupported(language: string): language is SupportedLanguage {
  return Object.hasOwn(LANGUAGES, language);
}

export function loadLanguage(language: SupportedLanguage): Promise<Language> {
  return LANGUAGES[language]();
}
