/* global COLOURS, createPlot, drawRule, element, formatCount, formatDuration, heading, timeUnit,
   toPoints */
/* exported addDistribution */

/**
 * The share of flows that took no longer than each time.
 * @param {HTMLElement} parent
 * @param {Distribution} times which is not empty
 */
function addDistribution(parent, times) {
  const marks = [['median', times.medianUs], ['p99', times.p99Us], ['max', times.maxUs]];
  const rows = [['flows', formatCount(times.count)],
    ...marks.map(([name, timeUs]) => [name, formatDuration(timeUs)])];
  const box = element('div', 'plot');
  const legend = element('div', 'legend', ...rows.map(([name, value]) =>
    element('div', '', element('span', 'name', name), element('span', 'value', value))));
  parent.append(element('div', 'card distribution', element('section', 'panel',
      heading('Completion time', '% of flows done within', ''), box, legend)));

  // Marks at one pixel share a label.
  const annotate = (chart) => {
    const pixel = (timeUs) => chart.scales.x.getPixelForValue(timeUs);
    let names = [];
    marks.forEach(([name, timeUs], i) => {
      names.push(name);
      const joinsNext = i + 1 < marks.length && pixel(marks[i + 1][1]) - pixel(timeUs) < 70;
      drawRule(chart, timeUs, joinsNext ? '' : names.join(', '), 0);
      if (!joinsNext) names = [];
    });
  };
  const points = toPoints(times.points);
  const marginUs = Math.max((times.maxUs - points[0].x) / 20, times.maxUs / 200, 0.01);
  const [colour] = COLOURS;
  createPlot(box, {
    label: 'Distribution of completion times',
    unit: timeUnit(times.maxUs),
    datasets: [{data: [{x: points[0].x, y: 0}, ...points], stepped: true, fill: 'origin',
      borderColor: colour, backgroundColor: `${colour}1a`, borderWidth: 2, pointRadius: 0,
      clip: 5}],
    x: {min: Math.max(points[0].x - marginUs, 0), max: times.maxUs + marginUs},
    y: {min: 0, max: 100, ticks: {stepSize: 25}},
    annotate,
  });
}
