import type { Palette, Rgba } from '../../model/colour.js';
import type { Frame } from '../../model/frame.js';
import type { Task } from '../../model/task.js';
import { over } from '../opaque.js';

/** Over a transparent background, fainter colours are left out and stronger ones made opaque. */
const LEAST_VISIBLE_ALPHA = 64;
const CLEAR = -1;

/** A colour as 0xRRGGBB, or CLEAR: a GIF's pixel is opaque or not there at all. */
function gifColour(colour: Rgba, background: Rgba): number {
  const hasBackdrop = background[3] === 255;
  if (colour[3] < (hasBackdrop ? 1 : LEAST_VISIBLE_ALPHA)) return CLEAR;
  const [red, green, blue] = hasBackdrop ? over(colour, background) : colour;
  return (red << 16) | (green << 8) | blue;
}

/** Gives colours their slots in order of first use, which keeps the table and the codes short. */
export class ColourTable {
  /** The slot of transparent pixels, where the palette has any. */
  readonly clearSlot?: number;
  private readonly colours: number[] = [];
  private readonly slotsByIndex = new Int16Array(256).fill(-1);
  private slotsNeeded = 2;
  private hasRoundedAlpha = false;

  constructor(
    private readonly palette: Palette,
    private readonly task: Task,
  ) {
    if (palette.some((colour) => gifColour(colour, palette[0]) === CLEAR)) {
      this.clearSlot = this.slotOf(CLEAR);
    }
  }

  /** The same frame with slots in place of palette indices. */
  translate(frame: Frame): Frame {
    const { slotsByIndex } = this;
    const bands = frame.bands.map((band) => {
      const { indices } = band;
      const slots = new Uint8Array(indices.length);
      for (let i = 0; i < slots.length; i++) {
        const slot = slotsByIndex[indices[i]];
        slots[i] = slot < 0 ? this.admit(indices[i]) : slot;
      }
      return { ...band, indices: slots };
    });
    return { ...frame, bands };
  }

  /** Makes the table long enough to hold a slot that stands for transparency in some frame. */
  reserve(slot: number): void {
    this.slotsNeeded = Math.max(this.slotsNeeded, slot + 1);
  }

  /** Gives a slot to every colour and a spare one, for a table that is written before the end. */
  complete(): void {
    for (const colour of this.palette) this.slotOf(gifColour(colour, this.palette[0]));
    this.reserve(Math.min(this.colours.length, 255));
  }

  /** Three bytes a slot, for a power of two of them. */
  toBytes(): Uint8Array {
    const slots = 2 ** Math.ceil(Math.log2(Math.max(this.slotsNeeded, this.colours.length)));
    const bytes = Buffer.alloc(3 * slots);
    this.colours.forEach((colour, slot) => bytes.writeUIntBE(Math.max(colour, 0), 3 * slot, 3));
    return bytes;
  }

  private admit(index: number): number {
    const colour = this.palette[index];
    if (colour[3] > 0 && colour[3] < 255 && !this.hasRoundedAlpha) {
      this.hasRoundedAlpha = true;
      this.task.onNote?.('GIF has no partial transparency; APNG and WebP keep it.');
    }
    return (this.slotsByIndex[index] = this.slotOf(gifColour(colour, this.palette[0])));
  }

  private slotOf(colour: number): number {
    const slot = this.colours.indexOf(colour);
    return slot < 0 ? this.colours.push(colour) - 1 : slot;
  }
}
