const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text from a file, with whatever could drive a terminal replaced. */
export function printable(
  text: string,
  replace = (character: string): string => (character === '\t' ? ' ' : '\uFFFD'),
): string {
  return text.replace(UNSAFE, replace);
}

/** The start of a user's text, for a message. */
export function quoted(text: string): string {
  return `"${printable(text.length > 30 ? `${text.slice(0, 30)}...` : text)}"`;
}
