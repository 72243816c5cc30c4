// Corrections to an animation from ffmpeg, which has to guess how long its last frame lasts and
// writes no metadata.
const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const DURATION_OFFSET = CHUNK_HEADER_BYTES + 12;
const MAX_DURATION = 0xffffff;

const padded = (length: number): number => length + (length % 2);

/** Where each frame's duration stands. There are none when all frames were equal: it is a still. */
function durationOffsets(file: Buffer): number[] {
  const offsets = [];
  for (let at = RIFF_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= file.length;) {
    if (file.toString('latin1', at, at + 4) === 'ANMF') offsets.push(at + DURATION_OFFSET);
    at += CHUNK_HEADER_BYTES + padded(file.readUInt32LE(at + 4));
  }
  return offsets;
}

/** Readers pass over a chunk whose name they do not know. */
function commentChunk(comment: string): Buffer {
  const chunk = Buffer.alloc(CHUNK_HEADER_BYTES + padded(comment.length));
  chunk.write('ICMT');
  chunk.writeUInt32LE(comment.length, 4);
  chunk.write(comment, CHUNK_HEADER_BYTES);
  return chunk;
}

export function amendedWebp(original: Buffer, milliseconds: number, comment?: string): Buffer {
  const file = Buffer.concat([original, ...(comment ? [commentChunk(comment)] : [])]);
  file.writeUInt32LE(file.length - CHUNK_HEADER_BYTES, 4);
  const offsets = durationOffsets(file);
  const last = offsets.pop();
  const left = offsets.reduce((time, at) => time - file.readUIntLE(at, 3), milliseconds);
  if (last) file.writeUIntLE(Math.min(Math.max(left, 1), MAX_DURATION), last, 3);
  return file;
}
