/** XML has no way to hold most control characters. */
function escaped(text: string): string {
  return text
    .replace(/[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One comparison as one test case. `error` is for a comparison that could not be made. */
export function junitXml(
  name: string,
  outcome: 'passed' | 'failure' | 'error',
  message: string,
): string {
  const counts = `tests="1" failures="${Number(outcome === 'failure')}" errors="${Number(outcome === 'error')}"`;
  const [summary] = message.split('\n');
  const detail = `<${outcome} message="${escaped(summary)}">${escaped(message)}</${outcome}>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="lifereel" ${counts}>
    <testcase classname="lifereel" name="${escaped(name)}">${outcome === 'passed' ? '' : detail}</testcase>
  </testsuite>
</testsuites>
`;
}
