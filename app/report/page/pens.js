/* exported assignPens, COLOURS, INK */

/** @typedef {{colour: string, dashed: boolean}} Pen */

const INK = '#1b2430';

// Okabe and Ito's colour-blind-safe set; Paul Tol's indigo and olive replace black and yellow.
const COLOURS =
    ['#0072b2', '#d55e00', '#009e73', '#e69f00', '#cc79a7', '#56b4e9', '#332288', '#999933'];

/**
 * Gives each name the first pen that no name in a panel with it has. Dashes follow the colours.
 * @param {Panel[]} panels
 * @returns {Map<string, Pen>}
 */
function assignPens(panels) {
  const groups = panels.map((panel) => panel.series.map((series) => series.colourOf));
  const numbers = new Map();
  for (const name of new Set(groups.flat())) {
    const neighbours = groups.filter((group) => group.includes(name)).flat();
    const taken = new Set(neighbours.map((neighbour) => numbers.get(neighbour)));
    let number = 0;
    while (taken.has(number)) ++number;
    numbers.set(name, number);
  }
  return new Map([...numbers].map(([name, number]) =>
    [name, {colour: COLOURS[number % COLOURS.length], dashed: number >= COLOURS.length}]));
}
