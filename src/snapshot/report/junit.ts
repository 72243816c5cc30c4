import type { Comparison } from '../compare/result.js';
import { saveFile } from '../files.js';

/** XML has no way to hold most control characters. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Writes one test case: a comparison, or the error that prevented it. */
export function writeJunit(path: string, name: string, outcome: Comparison | Error): Promise<void> {
  const isError = outcome instanceof Error;
  const isFailure = !isError && !outcome.passed;
  const counts = `tests="1" failures="${Number(isFailure)}" errors="${Number(isError)}"`;
  const tag = isError ? 'error' : 'failure';
  const text = escaped(outcome.message);
  const detail =
    isError || isFailure ? `<${tag} message="${text.split('\n')[0]}">${text}</${tag}>` : '';
  return saveFile(
    path,
    `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="lifereel" ${counts}>
    <testcase classname="lifereel" name="${escaped(name)}">${detail}</testcase>
  </testsuite>
</testsuites>
`,
  );
}
