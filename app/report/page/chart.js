/* global COLOURS, Chart, element, formatValue, heading */
/* exported addChart */

const WHISKER_PX = 4;

/** @param {Chart} chart whose marks may have intervals */
function drawIntervals(chart) {
  const {ctx, scales} = chart;
  chart.data.datasets.forEach((dataset, i) => {
    if (!chart.isDatasetVisible(i)) return;
    ctx.strokeStyle = dataset.borderColor;
    ctx.lineWidth = 1;
    for (const mark of dataset.data.filter(({low, high}) => low < high)) {
      const x = scales.x.getPixelForValue(mark.x);
      const [low, high] = [mark.low, mark.high].map((y) => scales.y.getPixelForValue(y));
      const cap = (y) => `M ${x - WHISKER_PX} ${y} h ${2 * WHISKER_PX}`;
      ctx.stroke(new Path2D(`${cap(low)} ${cap(high)} M ${x} ${low} V ${high}`));
    }
  });
}

/**
 * @param {{name: string, marks: Mark[]}} group
 * @param {number} number
 * @returns {object[]} Chart.js datasets: the line, and the hollow marks beside it
 */
function lineDatasets({name, marks}, number) {
  const colour = COLOURS[number % COLOURS.length];
  const look = {label: name, borderColor: colour, borderWidth: 1.5, pointRadius: 4, clip: 8};
  return [
    {...look, data: marks.filter((mark) => mark.isJoined), backgroundColor: colour,
      borderDash: number >= COLOURS.length ? [5, 3] : []},
    {...look, data: marks.filter((mark) => !mark.isJoined), backgroundColor: '#fff',
      showLine: false, isUnlisted: true},
  ];
}

/**
 * @param {ChartData} chart
 * @returns {object[]} Chart.js datasets
 */
function barDatasets({groups, categories}) {
  return groups.map(({name, marks}, number) => ({
    label: name,
    data: marks.map((mark) => ({...mark, x: categories[mark.x], y: [mark.low, mark.high]})),
    backgroundColor: COLOURS[number % COLOURS.length],
    minBarLength: 1,
  }));
}

/**
 * @param {HTMLElement} parent
 * @param {ChartData} chart
 */
function addChart(parent, chart) {
  const canvas = element('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', chart.title);
  parent.append(element('div', 'card chart', element('section', 'panel',
      heading(chart.title, '', chart.note), element('div', 'plot', canvas))));

  const isBars = chart.kind === 'bars';
  const axis = (text) => ({title: {display: text !== '', text}, grid: {color: '#e9ecf0'}});
  const x = {
    scatter: {type: 'linear', grace: '5%'},
    lines: {type: 'linear', min: -0.25, max: chart.categories.length - 0.75,
      afterBuildTicks: (scale) => (scale.ticks = chart.categories.map((_, value) => ({value}))),
      ticks: {callback: (value) => chart.categories[value]}},
    bars: {type: 'category', labels: chart.categories, ticks: {autoSkip: false}},
  }[chart.kind];
  const describe = ({raw, dataset}) =>
    `${raw.label || dataset.label}: ${formatValue(isBars ? raw.high - raw.low : raw.y)}`;
  const isListed = (item, data) => item.text && !data.datasets[item.datasetIndex].isUnlisted;
  new Chart(canvas, {
    type: isBars ? 'bar' : 'line',
    data: {datasets: isBars ? barDatasets(chart) : chart.groups.flatMap(lineDatasets)},
    plugins: isBars ? [] : [{id: 'intervals', beforeDatasetsDraw: drawIntervals}],
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: {
        legend: {position: 'bottom', onClick: null, labels: {boxWidth: 12, filter: isListed}},
        tooltip: {callbacks: {title: () => '', label: describe}},
      },
      scales: {
        x: {...axis(chart.xTitle), ...x},
        y: {...axis(chart.yTitle), suggestedMin: 0, suggestedMax: chart.groups
            .flatMap((group) => group.marks).reduce((most, mark) => Math.max(most, mark.high), 0)},
      },
    },
  });
}
