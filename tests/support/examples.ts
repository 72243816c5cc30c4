import { readFileSync } from 'node:fs';

/** The fenced blocks of a Markdown page. `title="name"` after the language names a file. */
export function examplesIn(path: string) {
  const fences = readFileSync(path, 'utf8').matchAll(/^```(\w*)(.*)\n([\s\S]*?)^```$/gm);
  return [...fences].map(([, language, notes, code]) => ({
    language,
    title: /title="(.+?)"/.exec(notes)?.[1],
    code,
  }));
}
