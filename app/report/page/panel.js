/* global Trace, createPlot, drawRule, element, formatValue, heading */
/* exported PanelView */

/** One chart of the timeline, with a legend that shows the values under the cursor. */
class PanelView {
  /**
   * @param {HTMLElement} parent
   * @param {Panel} panel which has points
   * @param {Map<string, Pen>} pens
   * @param {Timeline} timeline
   */
  constructor(parent, panel, pens, timeline) {
    this.timeline = timeline;
    this.traces = panel.series.map((series) => new Trace(series, pens.get(series.colourOf)));
    this.readouts = this.traces.map(() => element('span', 'value'));
    this.cursor = element('div', 'cursor');
    this.selection = element('div', 'selection');
    this.cursor.hidden = this.selection.hidden = true;
    this.box = element('div', 'plot', this.selection, this.cursor);
    const legend = element('div', 'legend', ...this.traces.map((_, i) => this.legendEntry(i)));

    const styles = new Set(panel.series.map((series) => series.style));
    const size = styles.has('dots') ? 'tall' : styles.has('bars') ? 'short' : '';
    const isWhole = this.traces.every((trace) => trace.samples.every((p) => !(p.y % 1)));
    parent.append(element('section', `panel ${size}`, heading(panel.title, panel.unit, panel.note),
        this.box, legend));
    this.chart = createPlot(this.box, {
      label: `${panel.title}, ${panel.unit}`,
      unit: timeline.unit,
      datasets: this.datasets(),
      x: {min: timeline.fromUs, max: timeline.toUs},
      // Sequence numbers only grow, so a zoom must leave their zero behind.
      y: {beginAtZero: !styles.has('dots'), ticks: isWhole ? {precision: 0} : {}},
      annotate: (chart) => timeline.markers.reduce(
          (freePx, marker, i) => drawRule(chart, marker.timeUs, `${i + 1}`, freePx), 0),
    });
  }

  /**
   * @param {number} index of a trace
   * @returns {HTMLElement} a button that hides or shows it
   */
  legendEntry(index) {
    const trace = this.traces[index];
    const swatch = element('span', `swatch ${trace.style} ${trace.pen.dashed ? 'dashed' : ''}`);
    swatch.style.color = trace.pen.colour;
    const entry =
        element('button', '', swatch, element('span', 'name', trace.name), this.readouts[index]);
    entry.title = trace.name;
    entry.setAttribute('aria-pressed', 'true');
    entry.addEventListener('click', () => {
      trace.isHidden = !trace.isHidden;
      entry.setAttribute('aria-pressed', `${!trace.isHidden}`);
      this.redraw();
    });
    return entry;
  }

  /** @returns {object[]} */
  datasets() {
    return this.traces.map((trace) => trace.dataset(this.timeline.fromUs, this.timeline.toUs));
  }

  redraw() {
    this.chart.data.datasets = this.datasets();
    this.chart.options.scales.x.min = this.timeline.fromUs;
    this.chart.options.scales.x.max = this.timeline.toUs;
    this.chart.update();
  }

  /**
   * @param {PointerEvent} event
   * @returns {number} the time under the pointer, kept within the axis
   */
  timeAt(event) {
    const axis = this.chart.scales.x;
    const timeUs = axis.getValueForPixel(event.clientX - this.box.getBoundingClientRect().left);
    return Math.min(Math.max(timeUs, axis.min), axis.max);
  }

  /** @returns {number} */
  usPerPixel() {
    return (this.timeline.toUs - this.timeline.fromUs) / this.chart.chartArea.width;
  }

  /**
   * @param {HTMLElement} overlay
   * @param {number} aUs
   * @param {number} bUs
   */
  cover(overlay, aUs, bUs) {
    const {chartArea, scales} = this.chart;
    const [a, b] = [scales.x.getPixelForValue(aUs), scales.x.getPixelForValue(bUs)];
    Object.assign(overlay.style, {left: `${Math.min(a, b)}px`, width: `${Math.abs(a - b)}px`,
      top: `${chartArea.top}px`, height: `${chartArea.height}px`});
  }

  /**
   * @param {?number} timeUs null for no cursor
   * @param {?number} anchorUs where a drag began; null for none
   */
  showCursor(timeUs, anchorUs) {
    this.cursor.hidden = timeUs === null;
    this.selection.hidden = timeUs === null || anchorUs === null;
    if (!this.cursor.hidden) this.cover(this.cursor, timeUs, timeUs);
    if (!this.selection.hidden) this.cover(this.selection, anchorUs, timeUs);
    this.traces.forEach((trace, i) => {
      const value = timeUs === null ? NaN : trace.valueAt(timeUs, 4 * this.usPerPixel());
      this.readouts[i].textContent = Number.isNaN(value) ? '' : formatValue(value);
    });
  }
}
