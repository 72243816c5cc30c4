/** Runs in the page. Whatever came from the user is set as text, never as markup. */
export const SCRIPT = `
const $ = (id) => document.getElementById(id);
const { names, message, frameCount, differingFrames, frames } = JSON.parse($('data').textContent);
const total = Math.max(frameCount.expected, frameCount.actual);
const bad = [...differingFrames];
for (let n = Math.min(frameCount.expected, frameCount.actual); n < total; n++) bad.push(n);
const kept = new Map(frames.map((entry) => [entry.frame, entry]));
let current = 0;
let blinkTimer;
let blinkSide = 'expected';

function shape(name, attributes) {
  const element = document.createElementNS($('strip').namespaceURI, name);
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  return element;
}

function drawRings(figure) {
  const { naturalWidth: width, naturalHeight: height } = figure.querySelector('img');
  const rings = $('rings').checked ? (kept.get(current)?.marks ?? []) : [];
  const svg = figure.querySelector('svg');
  if (!width) return;
  figure.style.setProperty('--aspect', width / height);
  svg.setAttribute('viewBox', [0, 0, width, height].join(' '));
  svg.replaceChildren(...rings.map((area) => shape('circle', {
    cx: area.x + area.width / 2,
    cy: area.y + area.height / 2,
    r: Math.max(area.width, width / 45),
  })));
}

function show(frame) {
  current = Math.max(0, Math.min(total - 1, frame));
  const entry = kept.get(current);
  const isBad = bad.includes(current);
  const generation = entry?.generation === undefined ? '' : ', generation ' + entry.generation;
  $('scrubber').value = current;
  $('position').textContent = 'Frame ' + current + generation;
  $('findings').textContent =
    entry?.findings.join('\\n') ||
    (isBad ? 'This frame differs.' : 'This frame matches.') +
      (entry ? '' : ' Its pictures are left out, to keep the page small.');
  $('previous').disabled = !(bad[0] < current);
  $('next').disabled = !(bad.at(-1) > current);
  for (const side of ['expected', 'actual', 'difference']) {
    const png = entry?.[side === 'actual' && !isBad ? 'expected' : side];
    $(side).hidden = blinkTimer !== undefined && side !== blinkSide;
    $(side).querySelector('.picture').hidden = !png;
    if (png) $(side).querySelector('img').src = 'data:image/png;base64,' + png;
    drawRings($(side));
  }
}

function setBlinking(blinks) {
  clearInterval(blinkTimer);
  const flip = () => {
    blinkSide = blinkSide === 'expected' ? 'actual' : 'expected';
    show(current);
  };
  blinkTimer = blinks ? setInterval(flip, 500) : undefined;
  document.body.classList.toggle('blink', blinks);
  $('blink').ariaPressed = blinks;
  $('sides').ariaPressed = !blinks;
  show(current);
}

const [headline, ...details] = message.split('\\n');
document.title = 'lifereel: ' + headline;
document.body.classList.toggle('passed', bad.length === 0);
$('headline').textContent = headline;
$('details').textContent = details.map((line) => line.trim()).join('\\n');
for (const side in names) $(side).querySelector('span').textContent = names[side];
for (const image of document.images) image.onload = () => drawRings(image.closest('figure'));

$('strip').setAttribute('viewBox', [-0.5, 0, total, 1].join(' '));
for (let first = 0, last = 0; first < bad.length; first = ++last) {
  while (bad[last + 1] === bad[last] + 1) last++;
  $('strip').append(shape('rect', { x: bad[first] - 0.5, width: last - first + 1, height: 1 }));
}
$('strip').onclick = ({ clientX }) => {
  const { left, width } = $('strip').getBoundingClientRect();
  show(Math.floor(((clientX - left) / width) * total));
};
$('scrubber').max = total - 1;
$('scrubber').oninput = () => show($('scrubber').valueAsNumber);
$('previous').onclick = () => show(bad.findLast((frame) => frame < current));
$('next').onclick = () => show(bad.find((frame) => frame > current));
$('sides').onclick = () => setBlinking(false);
$('blink').onclick = () => setBlinking(true);
$('rings').onchange = () => show(current);
onkeydown = ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && target !== $('scrubber')) show(current + step);
};
show(bad[0] ?? 0);
`;
