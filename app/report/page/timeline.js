/* global PanelView, assignPens, element, formatCount, formatDuration, formatInStep, heading,
   timeUnit */
/* exported Timeline */

const MIN_DRAG_PX = 5;
const MIN_SPAN_US = 0.01;

/** The stacked panels, with the range and cursor that they share. */
class Timeline {
  /**
   * @param {HTMLElement} parent
   * @param {Report} report
   */
  constructor(parent, report) {
    const lastTimes = report.panels.flatMap((panel) => panel.series)
        .map((series) => series.points[series.points.length - 2] || 0);
    this.endUs = Math.max(report.durationUs, ...lastTimes) || 1;
    this.fromUs = 0;
    this.toUs = this.endUs;
    this.anchorUs = null;
    this.unit = timeUnit(this.endUs);
    this.markers = report.markers.filter((marker) => marker.timeUs !== null)
        .sort((a, b) => a.timeUs - b.timeUs);

    this.range = element('span', 'range');
    this.position = element('span', 'position');
    this.reset = element('button', 'reset', 'Reset zoom');
    this.reset.addEventListener('click', () => this.zoom(0, this.endUs));
    const hint = element('span', 'note', 'Drag to zoom. Click a name to hide it.');
    const card = element('div', 'card timeline',
        element('div', 'toolbar', this.range, this.position, hint, this.reset));
    if (this.markers.length > 0) card.append(this.markerList(report.markerCount));
    parent.append(card);

    const pens = assignPens(report.panels);
    /** @type {PanelView[]} */
    this.views = [];
    for (const panel of report.panels) {
      if (panel.series.some((series) => series.points.length > 0)) {
        this.views.push(new PanelView(card, panel, pens, this));
      } else {
        card.append(element('section', 'panel empty', heading(panel.title, '', panel.note),
            element('p', '', 'None in this run.')));
      }
    }
    this.views.forEach((view) => this.listenTo(view));
    this.showRange();
  }

  /**
   * @param {number} total with those that the page leaves out
   * @returns {HTMLElement}
   */
  markerList(total) {
    const items = this.markers.map((marker, i) => element('li', '', element('b', '', `${i + 1}`),
        marker.label, element('span', 'unit', `at ${formatDuration(marker.timeUs, this.unit)}`)));
    const rest = total - items.length;
    if (rest > 0) items.push(element('li', 'note', `and ${formatCount(rest)} more`));
    return element('ul', 'markers', ...items);
  }

  /** @param {PanelView} view */
  listenTo(view) {
    const on = (type, handler) => view.box.addEventListener(type, handler);
    on('pointerdown', (event) => {
      if (event.button !== 0) return;
      view.box.setPointerCapture(event.pointerId);
      this.anchorUs = view.timeAt(event);
      this.showCursor(this.anchorUs);
    });
    on('pointermove', (event) => this.showCursor(view.timeAt(event)));
    on('pointerup', (event) => {
      if (this.anchorUs === null) return;
      const [fromUs, toUs] = [this.anchorUs, view.timeAt(event)].sort((a, b) => a - b);
      this.anchorUs = null;
      if (toUs - fromUs >= MIN_DRAG_PX * view.usPerPixel()) this.zoom(fromUs, toUs);
      this.showCursor(view.timeAt(event));
    });
    on('pointercancel', () => (this.anchorUs = null));
    on('pointerleave', (event) => {
      if (event.pointerType !== 'touch') this.showCursor(null);  // a tap's values stay
    });
    on('dblclick', () => this.zoom(0, this.endUs));
  }

  /**
   * @param {number} fromUs
   * @param {number} toUs
   */
  zoom(fromUs, toUs) {
    this.fromUs = fromUs;
    this.toUs = Math.max(toUs, fromUs + MIN_SPAN_US);
    this.views.forEach((view) => view.redraw());
    this.showRange();
    this.showCursor(null);
  }

  /**
   * @param {number} timeUs
   * @returns {string} to about a pixel
   */
  format(timeUs) {
    return formatInStep(timeUs / this.unit.us, (this.toUs - this.fromUs) / 1000 / this.unit.us);
  }

  showRange() {
    this.range.textContent =
        `${this.format(this.fromUs)} – ${this.format(this.toUs)} ${this.unit.name}`;
    this.reset.disabled = this.fromUs === 0 && this.toUs >= this.endUs;
  }

  /** @param {?number} timeUs */
  showCursor(timeUs) {
    this.views.forEach((view) => view.showCursor(timeUs, this.anchorUs));
    const parts = [];
    if (timeUs !== null) {
      parts.push(`at ${this.format(timeUs)} ${this.unit.name}`);
      if (this.anchorUs !== null) {
        parts.push(`Δ ${formatDuration(Math.abs(timeUs - this.anchorUs))}`);
      }
      const reachUs = MIN_DRAG_PX * this.views[0].usPerPixel();
      const near = this.markers.filter((marker) => Math.abs(marker.timeUs - timeUs) <= reachUs);
      parts.push(...near.map((marker) => marker.label));
    }
    this.position.textContent = parts.join(' · ');
  }
}
