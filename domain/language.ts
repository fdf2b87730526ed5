export const LANGUAGES = ['en', 'nl'] as const;

export type Language = (typeof LANGUAGES)[number];

/** The same thing said in each language. */
export type Phrase = Readonly<Record<Language, string>>;
