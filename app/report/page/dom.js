/* exported element, heading */

/**
 * The only way that text enters the page, and it never parses markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @type {(title: string, unit: string, note: string) => HTMLElement} */
const heading = (title, unit, note) =>
  element('header', 'heading', element('h2', '', title), element('span', 'unit', unit),
      element('span', 'note', note));
