export { createApngEncoder } from './apng.js';
export { playableRate, startTick, type Encoder, type ReelPart } from './encoder.js';
export { createGifEncoder } from './gif/encoder.js';
export { halfBlockLines, RESET_COLOURS } from './half-blocks.js';
export { encodePng, encodePngInBackground, PNG_SIGNATURE } from './png.js';
export { frameIndices, frameRgba } from './rows.js';
export { spliceApngs, spliceGifs } from './splice.js';
export { amendedWebp } from './webp.js';
export { createYuvConverter, evenSize } from './yuv.js';
