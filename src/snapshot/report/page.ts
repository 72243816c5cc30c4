import type { Rect } from '../../model/rect.js';
import type { Change, Comparison } from '../compare/result.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** Marks a page, and so the images beside it, as a report that the next one may replace. */
export const GENERATOR = '<meta name="generator" content="lifereel">';

export interface PageFrame {
  readonly frame: number;
  readonly generation?: number;
  readonly findings: readonly string[];
  /** The pixels to draw rings around. */
  readonly marks: readonly Rect[];
  /** PNGs in base64. A frame that matches has only the first. */
  readonly expected?: string;
  readonly actual?: string;
  readonly difference?: string;
}

interface PageData extends Pick<Comparison, 'message' | 'frameCount' | 'differingFrames'> {
  readonly names: Change<string>;
  readonly frames: readonly PageFrame[];
}

function figure(id: string, title: string, caption = '<span></span>'): string {
  return `<figure id="${id}"><figcaption><b>${title}</b> ${caption}</figcaption>
<div class="picture"><img alt="${title}"><svg aria-hidden="true"></svg></div></figure>`;
}

const KEY = Object.entries({ missing: '#d52d14', extra: '#0072b2', 'other pixels': '#f0b400' })
  .map(([name, ink]) => `<span class="key" style="--ink: ${ink}">${name}</span>`)
  .join(' ');

export function renderPage(data: PageData): string {
  // Without a "<", no text can end the script element that holds it.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lifereel</title>
<style>${STYLE}</style>
<h1 id="headline"></h1>
<pre id="details"></pre>
<nav>
<svg id="strip" preserveAspectRatio="none" role="img" aria-label="Frames that differ"></svg>
<input id="scrubber" type="range" min="0" aria-label="Frame">
<div id="controls">
<span id="position"></span>
<button id="previous">Previous difference</button>
<button id="next">Next difference</button>
<button id="sides" aria-pressed="true">Side by side</button>
<button id="blink" aria-pressed="false">Blink</button>
<label><input id="rings" type="checkbox" checked> Rings</label>
</div>
</nav>
<p id="findings" aria-live="polite"></p>
<main>
${figure('expected', 'Expected')}
${figure('actual', 'Actual')}
${figure('difference', 'Difference', KEY)}
</main>
<script id="data" type="application/json">${json}</script>
<script>${SCRIPT}</script>
</html>
`;
}
