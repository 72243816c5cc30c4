import { InputError } from '../../model/errors.js';
import { patternFromMatrix } from '../from-matrix.js';
import type { LoadedPattern } from '../loaded-pattern.js';

const MAGIC = '\x93NUMPY';

const VALUE_READERS: Record<string, ((bytes: Buffer, offset: number) => number) | undefined> = {
  b1: (bytes, offset) => bytes[offset],
  u1: (bytes, offset) => bytes[offset],
  i1: (bytes, offset) => bytes.readInt8(offset),
  u2: (bytes, offset) => bytes.readUInt16LE(offset),
  i2: (bytes, offset) => bytes.readInt16LE(offset),
  u4: (bytes, offset) => bytes.readUInt32LE(offset),
  i4: (bytes, offset) => bytes.readInt32LE(offset),
  u8: (bytes, offset) => Number(bytes.readBigUInt64LE(offset)),
  i8: (bytes, offset) => Number(bytes.readBigInt64LE(offset)),
  f4: (bytes, offset) => bytes.readFloatLE(offset),
  f8: (bytes, offset) => bytes.readDoubleLE(offset),
};

export function isNpy(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, MAGIC.length) === MAGIC;
}

/** What `numpy.save` writes: one line that describes the array, then its values. */
export function readNpy(bytes: Buffer): LoadedPattern {
  const dataStart = bytes.indexOf('\n', 12) + 1;
  const header = bytes.toString('latin1', 0, dataStart);
  const type = /'descr': '[<|]([biuf]\d)'/.exec(header)?.[1] ?? '';
  const shape = /'shape': \((\d+), ([1-9]\d*)\)/.exec(header);
  const readValue = VALUE_READERS[type];
  if (!shape || !readValue) {
    throw new InputError('a .npy file must hold little-endian numbers in two dimensions');
  }
  const [height, width, valueBytes] = [shape[1], shape[2], type[1]].map(Number);
  if (dataStart + width * height * valueBytes > bytes.length) {
    throw new InputError('the file ends before its array does');
  }
  const isByColumn = header.includes("'fortran_order': True");
  const rows = Array.from({ length: height }, (_, y) =>
    new Float64Array(width).map((_, x) =>
      readValue(bytes, dataStart + (isByColumn ? x * height + y : y * width + x) * valueBytes),
    ),
  );
  return patternFromMatrix(rows);
}
