/* global INK */
/* exported toPoints, Trace */

/** @typedef {{x: number, y: number}} XY A y that is NaN is a gap. */

/**
 * @param {(number|null)[]} flat time, value, time, value, ...
 * @returns {XY[]}
 */
function toPoints(flat) {
  const points = [];
  for (let i = 0; i < flat.length; i += 2) {
    if (flat[i] !== null) points.push({x: flat[i], y: flat[i + 1] === null ? NaN : flat[i + 1]});
  }
  return points;
}

/**
 * Bars as steps, which stay visible however narrow they are.
 * @param {XY[]} bars
 * @param {number} widthUs
 * @returns {XY[]}
 */
function outlineBars(bars, widthUs) {
  const steps = [];
  let isOpen = false;
  bars.forEach((bar, i) => {
    const end = bar.x + widthUs;
    if (!isOpen) steps.push({x: bar.x, y: 0});
    steps.push(bar);
    isOpen = i + 1 < bars.length && bars[i + 1].x <= end;
    if (!isOpen) steps.push({x: end, y: 0}, {x: end, y: NaN});
  });
  return steps;
}

/** One series, ready to be drawn and read. */
class Trace {
  /**
   * @param {Series} series
   * @param {Pen} pen
   */
  constructor(series, pen) {
    this.name = series.name;
    this.style = series.style;
    this.pen = series.style === 'crosses' ? {colour: INK, dashed: false} : pen;
    this.isScatter = series.style === 'dots' || series.style === 'crosses';
    this.isHidden = false;
    this.samples = toPoints(series.points);
    this.points =
        series.style === 'bars' ? outlineBars(this.samples, series.barWidthUs) : this.samples;
  }

  /**
   * @param {number} timeUs
   * @returns {number} how many points are at or before it
   */
  countUpTo(timeUs) {
    let [low, high] = [0, this.points.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.points[middle].x <= timeUs) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * The points in a range, with a line cut at its edges, so that nothing else scales the y axis.
   * @param {number} fromUs
   * @param {number} toUs
   * @returns {XY[]}
   */
  within(fromUs, toUs) {
    const [first, end] = [this.countUpTo(fromUs - 1e-7), this.countUpTo(toUs)];
    const inside = this.points.slice(first, end);
    if (this.isScatter) return inside;
    const edge = (x, next) => {
      const [a, b] = [this.points[next - 1], this.points[next]];
      if (!a || !b) return [];
      return [{x, y: this.style === 'line' ? a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x) : a.y}];
    };
    return edge(fromUs, first).concat(inside, edge(toUs, end));
  }

  /**
   * @param {number} timeUs
   * @param {number} reachUs how far away a lone point or a narrow bar may be
   * @returns {number} NaN where the series has no value
   */
  valueAt(timeUs, reachUs) {
    const next = this.countUpTo(timeUs);
    const [before, after] = [this.points[next - 1], this.points[next]];
    const isBetween = Boolean(before && after) && !Number.isNaN(before.y);
    if (isBetween && (this.style === 'steps' || this.style === 'bars')) return before.y;
    if (this.style === 'bars') {
      const near = this.within(timeUs - reachUs, timeUs + reachUs);
      return near.reduce((most, point) => (point.y > most ? point.y : most), 0);
    }
    const distance = (point) => (point ? Math.abs(point.x - timeUs) : Infinity);
    const nearest = distance(before) <= distance(after) ? before : after;
    return (isBetween && !this.isScatter) || distance(nearest) <= reachUs ? nearest.y : NaN;
  }

  /**
   * @param {number} fromUs
   * @param {number} toUs
   * @returns {object} a Chart.js dataset of the range
   */
  dataset(fromUs, toUs) {
    const data = this.isHidden ? [] : this.within(fromUs, toUs);
    const {colour, dashed} = this.pen;
    const isBars = this.style === 'bars';
    const dotRadius = data.length > 400 ? 1.25 : 2.25;
    const look = {
      dots: {pointRadius: dotRadius, pointBorderWidth: 0},
      crosses: {pointRadius: 4.5, pointStyle: 'crossRot', pointBorderWidth: 1.5, order: -1},
    }[this.style] || {pointRadius: data.length === 1 ? dotRadius : 0};
    return {
      label: this.name,
      data,
      showLine: !this.isScatter,
      stepped: this.style === 'steps' || isBars,
      fill: isBars && 'origin',
      borderColor: colour,
      backgroundColor: isBars ? `${colour}55` : colour,
      borderWidth: isBars || data.length > 1500 ? 1 : 1.5,
      borderDash: dashed ? [5, 3] : [],
      borderJoinStyle: 'bevel',
      clip: 5,
      ...look,
    };
  }
}
