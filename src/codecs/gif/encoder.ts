import type { Frame } from '../../model/frame.js';
import { union, type Rect } from '../../model/rect.js';
import type { Task } from '../../model/task.js';
import { changedRect, cropped, filled, ONE_PIXEL, pairUp, type BandPair } from '../changes.js';
import { NO_BYTES, playableRate, startTick, type Encoder, type ReelPart } from '../encoder.js';
import { header, imageBlock, MAX_DELAY, trailer } from './blocks.js';
import { ColourTable } from './colour-table.js';
import { createImageCompressor } from './images.js';

/** Output waits until it is this long, so that a small file's table has only the colours used. */
const BATCH_BYTES = 1 << 18;

/** A frame that waits for the next different one, which settles its delay and its disposal. */
interface Pending {
  readonly frame: Frame;
  readonly number: number;
  /** The frame over what the screen shows before it. */
  readonly pairs: readonly BandPair[];
  readonly changed: Rect | null;
}

export function createGifEncoder(wanted: ReelPart, task: Task): Encoder {
  const reel = { ...wanted, framesPerSecond: playableRate('GIF', wanted.framesPerSecond, task) };
  const table = new ColourTable(reel.palette, task);
  const compress = createImageCompressor(table);
  const whole = { x: 0, y: 0, width: reel.width, height: reel.height };
  let pending: Pending | undefined;
  let frameCount = 0;
  let batch: Uint8Array[] = [];
  let batchBytes = 0;
  let hasHeader = false;

  /** Draws the pending frame, and gives the rectangle that it erases afterwards, if any. */
  function draw({ pairs, changed, number }: Pending, toErase: Rect | null): Rect | null {
    const rect = union(changed, toErase) ?? ONE_PIXEL;
    const image = compress(cropped(pairs, rect), number === 0);
    const delay = startTick(reel, frameCount, 100) - startTick(reel, number, 100);
    // A delay too long for one image is shared evenly between copies of it.
    for (let copies = Math.ceil(delay / MAX_DELAY), left = delay; copies > 0; copies--) {
      const share = Math.round(left / copies);
      const isErased = toErase !== null && copies === 1;
      batch.push(imageBlock(image, { rect, delay: share, isErased }));
      batchBytes += image.bytes.length;
      left -= share;
    }
    return toErase && rect;
  }

  function follow(shown: Pending, frame: Frame): Pending {
    const pairs = pairUp(shown.frame, frame);
    const changed = changedRect(pairs);
    if (!changed) return shown;
    // Drawing cannot make a pixel transparent again: the frame before has to erase it.
    const { clearSlot } = table;
    const erased = draw(shown, clearSlot === undefined ? null : changedRect(pairs, clearSlot));
    if (!erased) return { frame, number: frameCount, pairs, changed };
    const overErased = pairUp(filled(shown.frame, erased, clearSlot!), frame);
    return { frame, number: frameCount, pairs: overErased, changed: changedRect(overErased) };
  }

  function begin(frame: Frame): Pending {
    return { frame, number: 0, pairs: pairUp(frame, frame), changed: whole };
  }

  function flush(): Uint8Array {
    const bytes = Buffer.concat(hasHeader ? batch : [header(reel, table.toBytes()), ...batch]);
    [batch, batchBytes, hasHeader] = [[], 0, true];
    return bytes;
  }

  return {
    add(original) {
      const frame = table.translate(original);
      pending = pending ? follow(pending, frame) : begin(frame);
      frameCount++;
      if (batchBytes < BATCH_BYTES) return NO_BYTES;
      if (!hasHeader) table.complete();
      return flush();
    },
    end(comment) {
      // The next part of a transparent animation needs an empty screen.
      const mustErase = reel.firstFrame !== undefined && table.clearSlot !== undefined;
      if (pending) draw(pending, mustErase ? whole : null);
      batch.push(trailer(comment));
      return flush();
    },
  };
}
