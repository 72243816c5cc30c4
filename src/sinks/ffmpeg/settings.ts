import type { Reel } from '../../model/frame.js';
import type { VideoFormat } from '../formats.js';

export const QUALITIES = ['small', 'balanced', 'high'] as const;
export type Quality = (typeof QUALITIES)[number];

/** What the choice of settings depends on. */
type Geometry = Pick<Reel, 'cellSize' | 'grain'>;

export function words(text: string): string[] {
  return text.split(' ');
}

export function x264Arguments(reel: Geometry, quality: Quality): string[] {
  const extra = (reel.cellSize ?? 1) % 8 === 0 ? '' : ',p4x4:me=hex';
  const qp = { small: 36, balanced: 30, high: 18 }[quality];
  return words(
    `-c:v libx264 -preset ultrafast -qp ${qp} -x264-params cabac=1:8x8dct=1:partitions=i8x8,i4x4,p8x8${extra}`,
  );
}

function vp9Arguments(quality: Quality): string[] {
  const crf = { small: 42, balanced: 32, high: 18 }[quality];
  return words(`-c:v libvpx-vp9 -crf ${crf} -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1`);
}

export function codecArguments(format: VideoFormat, reel: Geometry, quality: Quality): string[] {
  return [
    ...(format === 'webm' ? vp9Arguments(quality) : x264Arguments(reel, quality)),
    ...words('-pix_fmt yuv420p -color_range tv -colorspace bt709'),
    ...words('-color_primaries bt709 -color_trc bt709'),
  ];
}

/** Marks frames as what they already are. Newer versions of ffmpeg convert unmarked ones. */
export const TAG_AS_BT709 =
  'setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709';

/** The index goes at the front. Matroska's checksums would not survive the label's rewriting. */
const CONTAINERS: Record<VideoFormat, string> = {
  mp4: '-f mp4 -movflags +faststart',
  mov: '-f mov -movflags +faststart',
  mkv: '-f matroska -write_crc32 0',
  webm: '-f webm',
};

export function containerArguments(format: VideoFormat, comment: string): string[] {
  // Without bitexact, Matroska gets a random identifier, and equal renders differ.
  return [...words(`${CONTAINERS[format]} -fflags +bitexact -metadata`), `comment=${comment}`];
}
