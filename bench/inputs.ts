import { writeFileSync } from 'node:fs';
import { simulate } from '../src/index.js';

/** ffmpeg's `life` source, started from the soup that lifereel draws, in the same colours. */
export async function writeFfmpegSoup(gridSize: string, density?: number): Promise<void> {
  const rows = (await simulate({ gridSize, density })).cells();
  const lines = rows.map((row) => `${row.map((state) => (state ? 'O' : ' ')).join('')}\n`);
  writeFileSync(`${gridSize}.soup`, lines.join(''));
}

export function lifeSource(gridSize: string, framesPerSecond: number): string {
  const colours = 'life_color=#fde725:death_color=#440154';
  return `life=f=${gridSize}.soup:s=${gridSize}:r=${framesPerSecond}:${colours}`;
}

export function enlarged(cellSize: number): string {
  return `scale=iw*${cellSize}:ih*${cellSize}:flags=neighbor`;
}

export const GOLLY = process.env.GOLLY_FOLDER ?? '/usr/share/golly';
