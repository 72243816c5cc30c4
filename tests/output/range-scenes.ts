const SOUP = { gridSize: '24x16', cellSize: 4, frames: 200, seed: 3 };
const ZOOM = { pattern: 'acorn', view: 'fit', size: '96x64', frames: 200, step: 3 };

/** Scenes whose frames depend on earlier ones, or on their own number. */
export const SCENES = {
  trails: { ...SOUP, colorBy: 'trail', history: 5, cellShape: 'circle', hold: 1 },
  'fading ages': { ...SOUP, colorBy: 'age', history: 4, speed: 7, fade: true },
  births: { ...SOUP, colorBy: 'birth', speed: 7, start: 9 },
  marks: {
    pattern: 'gosper-gun',
    frames: 200,
    cellSize: 3,
    caption: '{generation}',
    marks: [{ box: [14, 1, 5, 5], text: 'Glider', velocity: ['1/4', '1/4'], from: 45, to: 150 }],
  },
  'labelled origins': {
    patterns: [
      { pattern: 'r-pentomino', at: [0, 0], color: 'red', label: 'R' },
      { pattern: 'glider', at: [-12, -12], color: 'blue' },
    ],
    view: '-20,-20,40,40',
    cellSize: 3,
    frames: 200,
  },
  hexagons: { ...SOUP, rule: 'B2/S34H', cellSize: 6 },
  'a smooth zoom': { ...ZOOM, colorBy: 'trail' },
  'a film': {
    size: '96x64',
    shots: [
      { card: 'Hi', frames: 30 },
      { pattern: 'pulsar', frames: 33, fade: false, hold: 0.5, transition: 'fade' },
      { gridSize: '24x16', frames: 52, colorBy: 'age', transition: 'dissolve' },
      { pattern: 'acorn', view: 'fit', frames: 80, transition: 'dissolve' },
    ],
  },
};
