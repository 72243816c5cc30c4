/** Breaks text into lines no wider than `width`: at spaces, and inside a word only if it must. */
export function wrap(text: string, width: number, widthOf: (text: string) => number): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split('\n')) {
    let line = '';
    for (const word of paragraph.trimEnd().match(/ *[^ ]+/g) ?? []) {
      for (const piece of widthOf(word.trimStart()) > width ? word : [word]) {
        const isFull = line !== '' && widthOf(line + piece) > width;
        if (isFull) lines.push(line);
        line = isFull ? piece.trimStart() : line + piece;
      }
    }
    lines.push(line);
  }
  return lines;
}
