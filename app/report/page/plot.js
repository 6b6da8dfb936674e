/* global Chart, INK, element, formatInStep */
/* exported createPlot, drawRule */

const AXIS_WIDTH_PX = 64;
const RIGHT_MARGIN_PX = 26;
const TOP_MARGIN_PX = 18;

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;
Chart.defaults.color = '#566171';

/** @type {(ticks: {value: number}[]) => number} */
const tickStep = (ticks) => (ticks.length > 1 ? ticks[1].value - ticks[0].value : 1);

/**
 * Large round values are shortened to fit the axis.
 * @param {number} value
 * @param {number} step
 * @returns {string}
 */
function valueLabel(value, step) {
  if (step < 1e5 || value === 0) return formatInStep(value, step);
  return step < 1e8 ? `${formatInStep(value / 1e6, step / 1e6)}M` :
                      `${formatInStep(value / 1e9, step / 1e9)}G`;
}

/**
 * A chart with time along x. Its margins are fixed, so that stacked plot areas line up.
 * @param {HTMLElement} box which is in the document, and sets the size
 * @param {object} plot
 * @param {string} plot.label for screen readers
 * @param {{name: string, us: number}} plot.unit of time
 * @param {object[]} plot.datasets
 * @param {object} plot.x further options of the axis
 * @param {object} plot.y
 * @param {(chart: Chart) => void} plot.annotate draws over the data
 * @returns {Chart}
 */
function createPlot(box, {label, unit, datasets, x, y, annotate}) {
  const canvas = element('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', label);
  box.prepend(canvas);

  const grid = {color: '#e9ecf0', borderColor: '#b9c0ca', tickLength: 5};
  const timeLabel = (value, _, ticks) =>
    `${formatInStep(value / unit.us, tickStep(ticks) / unit.us)} ${unit.name}`;
  return new Chart(canvas, {
    type: 'line',
    data: {datasets},
    plugins: [{id: 'annotate', afterDatasetsDraw: annotate}],
    options: {
      animation: false,
      events: [],
      parsing: false,
      maintainAspectRatio: false,
      layout: {autoPadding: false, padding: {top: TOP_MARGIN_PX, right: RIGHT_MARGIN_PX}},
      plugins: {legend: {display: false}, tooltip: {enabled: false}},
      scales: {
        x: {
          type: 'linear',
          grid,
          ticks: {callback: timeLabel, includeBounds: false, maxRotation: 0, maxTicksLimit: 11,
            autoSkipPadding: 16},
          afterFit: (axis) => Object.assign(axis, {paddingLeft: 0, paddingRight: 0}),
          ...x,
        },
        y: {
          type: 'linear',
          grid,
          afterFit: (axis) => Object.assign(axis, {width: AXIS_WIDTH_PX, paddingTop: 0}),
          ...y,
          ticks: {callback: (value, _, ticks) => valueLabel(value, tickStep(ticks)),
            maxTicksLimit: 6, ...y.ticks},
        },
      },
    },
  });
}

/**
 * A dashed vertical line, labelled above the plot area unless the label would cover another.
 * @param {Chart} chart
 * @param {number} timeUs
 * @param {string} label
 * @param {number} freeFromPx where the labels so far end
 * @returns {number} where they end now
 */
function drawRule(chart, timeUs, label, freeFromPx) {
  const {ctx, chartArea, scales} = chart;
  if (timeUs < scales.x.min || timeUs > scales.x.max) return freeFromPx;
  const x = Math.floor(scales.x.getPixelForValue(timeUs)) + 0.5;
  ctx.save();
  ctx.strokeStyle = `${INK}88`;
  ctx.lineWidth = 1;
  ctx.setLineDash([3, 3]);
  ctx.stroke(new Path2D(`M ${x} ${chartArea.top - 3} V ${chartArea.bottom}`));

  ctx.font = `600 11px ${Chart.defaults.font.family}`;
  ctx.fillStyle = INK;
  const width = ctx.measureText(label).width;
  const left = Math.min(x - width / 2, chart.width - width);
  const fits = left >= freeFromPx;
  if (fits) ctx.fillText(label, left, chartArea.top - 6);
  ctx.restore();
  return fits ? left + width + 4 : freeFromPx;
}
