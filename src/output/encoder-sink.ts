// Animations that our own codecs write, and join.
import { readFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import type { Encoder, spliceGifs } from '../codecs/index.js';
import type { ClipFormat } from '../frame/clip.js';
import { openByteSink, writeWhole } from '../io/byte-sink.js';
import { reading, type Target } from '../io/target.js';
import type { Task } from '../model/task.js';
import { Overflow, type PictureSink, type OutputFormat, type SinkOptions } from './format.js';
import { labelText } from './label.js';
import { sealedEnding } from './seal.js';

export async function openEncoderSink(
  target: Target,
  encoder: Encoder & { close?(): Promise<void> },
  { label }: SinkOptions,
  task: Task,
): Promise<PictureSink> {
  const bytes = await openByteSink(target, task);
  let checksum = 0;
  function put(chunk: Uint8Array): Promise<void> {
    if (label && chunk.length > 0) checksum = crc32(chunk, checksum);
    return bytes.write(chunk);
  }
  return {
    ...bytes,
    write: ({ frame }) => put(encoder.add(frame)),
    writeCoded: encoder.addCoded && ((coded) => put(encoder.addCoded!(coded))),
    async finish() {
      await bytes.write(sealedEnding(encoder.end(label && labelText(label())), checksum));
      await encoder.close?.();
      return bytes.finish();
    },
    async abort() {
      await Promise.all([encoder.close?.(), bytes.abort()]);
    },
  };
}

/** An encoder that throws `Overflow` as soon as it has given more than so many bytes. */
export function stopping(encoder: Encoder, { frameCount }: ClipFormat, maxBytes: number): Encoder {
  let [frames, bytes] = [0, 0];
  return {
    ...encoder,
    add(frame) {
      const chunk = encoder.add(frame);
      frames++;
      bytes += chunk.length;
      if (bytes > maxBytes) throw new Overflow((bytes * frameCount) / frames);
      return chunk;
    },
  };
}

export function joinBy(splice: typeof spliceGifs): OutputFormat['join'] {
  return (paths, target, _label, task) => {
    const parts = paths.map((name) => ({ name, read: () => reading(name, readFile(name)) }));
    return writeWhole(target, splice(parts), task);
  };
}
