/* global element, formatCount, heading */
/* exported addTable */

/** @type {Map<string, number>} so that 900 KB sorts before 2 MB */
const UNIT_SCALES = new Map(Object.entries({
  ps: 1e-12, ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, KB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12,
  KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40, Mbps: 1e6, Gbps: 1e9, Tbps: 1e12,
  'Mb/s': 1e6, 'Gb/s': 1e9, 'Tb/s': 1e12,
}));
const TEXT_ORDER = new Intl.Collator('en', {numeric: true});

/**
 * @param {string} cell
 * @returns {number} NaN unless it is a number, perhaps with a unit
 */
function cellNumber(cell) {
  const match = /^([-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?) ?([a-zµ%/]*)$/i.exec(cell);
  return match ? Number(match[1].replace(/,/g, '')) * (UNIT_SCALES.get(match[2]) || 1) : NaN;
}

/** @type {(cell: string) => boolean} */
const isBlank = (cell) => /^[-–—]?$/.test(cell);

/**
 * @param {string[]} cells
 * @param {boolean} isNumeric
 * @param {number} sign 1 for ascending, -1 for descending
 * @returns {number[]} the rows in order, with blank ones last
 */
function sortedRows(cells, isNumeric, sign) {
  const numbers = cells.map(cellNumber);
  const compare = (a, b) =>
    (isNumeric ? numbers[a] - numbers[b] : TEXT_ORDER.compare(cells[a], cells[b]));
  return [...cells.keys()]
      .sort((a, b) => isBlank(cells[a]) - isBlank(cells[b]) || sign * compare(a, b) || a - b);
}

/**
 * @param {HTMLElement} parent
 * @param {Table} table
 */
function addTable(parent, table) {
  const columns = table.columns.map((title, i) => {
    const cells = table.rows.map((row) => row[i] || '');
    const isNumeric = cells.every((cell) => isBlank(cell) || !Number.isNaN(cellNumber(cell)));
    const className = isNumeric ? 'number' : '';
    const th = element('th', className, element('button', '', title));
    return {cells, isNumeric, className, th};
  });
  const rows = table.rows.map((_, i) =>
    element('tr', '', ...columns.map(({cells, className}) => element('td', className, cells[i]))));
  const body = element('tbody', '', ...rows);

  for (const {cells, isNumeric, th} of columns) {
    th.addEventListener('click', () => {
      const sign = th.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      columns.forEach((column) => column.th.removeAttribute('aria-sort'));
      th.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      body.replaceChildren(...sortedRows(cells, isNumeric, sign).map((i) => rows[i]));
    });
  }

  const total = `${formatCount(table.rowCount)} ${table.rowCount === 1 ? 'row' : 'rows'}`;
  const extent =
      table.rowCount > rows.length ? `the first ${formatCount(rows.length)} of ${total}` : total;
  const card = element('section', 'card table', heading(table.title, extent, table.note));
  if (rows.length > 0) {
    const head = element('thead', '', element('tr', '', ...columns.map((column) => column.th)));
    card.append(element('div', 'scroll', element('table', '', head, body)));
  }
  parent.append(card);
}
