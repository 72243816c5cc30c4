export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --line: #d5d8de; --text: #1b1f27; --faint: #5d6675;
  --good: #1a7f4b; --bad: #d52d14; --calm: #b9dfc9;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151b; --card: #1b1f27; --line: #343b48; --text: #e8eaee; --faint: #9aa3b2;
    --good: #52c98b; --bad: #ff7059; --calm: #24503a;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1500px; margin: 0 auto; padding: 20px 28px;
  font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--text);
}
h1 { margin: 0; font-size: 22px; color: var(--bad); }
.passed h1 { color: var(--good); }
pre { margin: 4px 0 16px; font: 13px/1.5 ui-monospace, monospace; color: var(--faint); }
pre, figcaption, #findings { white-space: pre-wrap; overflow-wrap: anywhere; }
nav { padding: 12px 16px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
#strip { display: block; width: calc(100% - 16px); height: 22px; margin: 0 8px; cursor: pointer; }
#strip rect { fill: var(--bad); stroke: var(--bad); stroke-width: 2px; vector-effect: non-scaling-stroke; }
#strip { background: var(--calm); border-radius: 3px; }
#scrubber { display: block; width: 100%; margin: 6px 0 10px; accent-color: var(--faint); }
#controls { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; }
#position { flex: 1; font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap; }
button {
  padding: 4px 12px; font: inherit; color: inherit; cursor: pointer;
  background: none; border: 1px solid var(--line); border-radius: 6px;
}
button:disabled { opacity: 0.4; cursor: default; }
button[aria-pressed='true'] { background: var(--text); color: var(--card); }
#findings { min-height: 1.5em; margin: 14px 0; }
main { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 16px; }
figure { margin: 0; display: grid; grid-row: span 2; grid-template-rows: subgrid; row-gap: 6px; }
figcaption { color: var(--faint); }
figcaption b { color: var(--text); margin-right: 6px; }
.picture { position: relative; align-self: start; max-width: calc(62vh * var(--aspect, 1)); }
.picture img {
  display: block; width: 100%; image-rendering: pixelated; outline: 1px solid var(--line);
  background: repeating-conic-gradient(#ccc 0 25%, #eee 0 50%) 0 0 / 16px 16px;
}
.picture svg { position: absolute; inset: 0; width: 100%; height: 100%; overflow: visible; }
circle { fill: none; stroke: #ff2fb3; stroke-width: 2px; vector-effect: non-scaling-stroke; }
.key { white-space: nowrap; margin-right: 8px; }
.key::before {
  content: ''; display: inline-block; width: 10px; height: 10px; margin-right: 4px; background: var(--ink);
}
.blink figure { justify-self: center; width: min(100%, 62vh * var(--aspect, 1)); }
`;
