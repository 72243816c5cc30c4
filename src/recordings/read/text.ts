// The first line of cells picks the reader for all frames. Any other line ends the search at once,
// so that a pattern file costs no more than a look at its head.
import type { ReadOptions } from '../../patterns/choose.js';
import { RULE_OFF } from '../../patterns/formats/block.js';
import { isComment, POSITION_LINE } from '../../patterns/formats/format.js';
import { Legend } from '../../patterns/formats/legend.js';
import { MAX_FRAME_LINES } from '../../patterns/limits.js';
import { gridFrames } from './grids.js';
import { listFrames, opensLists } from './lists.js';
import type { Frames } from './states.js';
import { BARE_NUMBER, isTableRow } from './table-layout.js';
import { tableFrames } from './tables.js';
import { CLEAR, type TextReader } from './text-reader.js';
import { isFrameTitle } from './titles.js';

const PATTERN_MARK = /^(#Life|#MCell|\[M2\]|x\s*=)/i;

/** Undefined if the text is not a recording. */
export async function textFrames(
  reader: TextReader,
  label: string,
  options: ReadOptions,
): Promise<Frames | undefined> {
  const isAsked = options.readAs === 'recording';
  if (options.readAs && !isAsked) return undefined;
  const legend = new Legend(options);
  const above: string[] = [];
  for (
    let line;
    above.length < MAX_FRAME_LINES && (line = await reader.peekLine()) !== undefined;
  ) {
    const text = line.replaceAll(CLEAR, ' ').trim();
    if (PATTERN_MARK.test(text) || POSITION_LINE.test(text)) break;
    // Dashes may be a dead row or rule off a title, and only a later row can tell.
    const isDoubtful = RULE_OFF.test(text) || BARE_NUMBER.test(text) || !/[^\s,;]/.test(text);
    if (!isDoubtful) {
      if (legend.isRow(text)) return gridFrames(reader, above, text, label, options);
      if (!isComment(text)) {
        const titles = above.map((title) => title.trim());
        if (opensLists(text)) return listFrames(reader, titles, label, isAsked);
        if (isTableRow(text)) return tableFrames(reader, above, text, label, isAsked);
        if (!isFrameTitle(text)) break;
      }
    }
    above.push((await reader.nextLine())!);
  }
  return undefined;
}
