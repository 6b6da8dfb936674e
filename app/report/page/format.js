'use strict';
/* exported formatCount, formatValue, formatInStep, timeUnit, formatDuration */

/** @type {Map<number, Intl.NumberFormat>} by number of decimals; they are slow to make */
const FIXED_FORMATS = new Map();

/**
 * @param {number} value
 * @param {number} decimals
 * @returns {string}
 */
function formatFixed(value, decimals) {
  const digits = Math.min(Math.max(decimals, 0), 12);
  if (!FIXED_FORMATS.has(digits)) {
    const options = {minimumFractionDigits: digits, maximumFractionDigits: digits};
    FIXED_FORMATS.set(digits, new Intl.NumberFormat('en-US', options));
  }
  return FIXED_FORMATS.get(digits).format(value);
}

/** @type {(count: number) => string} */
const formatCount = (count) => formatFixed(count, 0);

/** @type {(value: number) => string} Four significant digits, or all of the whole part. */
const formatValue = (value) =>
  formatFixed(value, Number.isInteger(value) ? 0 : 3 - Math.floor(Math.log10(Math.abs(value))));

/** @type {(value: number, step: number) => string} With the decimals that `step` needs. */
const formatInStep = (value, step) => formatFixed(value, Math.ceil(-Math.log10(step) - 1e-3));

/**
 * @param {number} spanUs
 * @returns {{name: string, us: number}} the unit that suits times up to `spanUs`
 */
function timeUnit(spanUs) {
  if (spanUs >= 1e7) return {name: 's', us: 1e6};
  return spanUs >= 1e4 ? {name: 'ms', us: 1e3} : {name: 'µs', us: 1};
}

/**
 * @param {number} timeUs
 * @param {{name: string, us: number}} [unit]
 * @returns {string}
 */
function formatDuration(timeUs, unit = timeUnit(timeUs)) {
  return `${formatValue(timeUs / unit.us)} ${unit.name}`;
}
