/** Each channel runs from 0 to 255. Alpha is not premultiplied. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

/** At most 256 colours. Entry 0 is the background. */
export type Palette = readonly Rgba[];
