// Small helps for building and changing a page.

/**
 * @param {string} name
 * @param {string} className
 * @param {...(string | Node)} children
 * @returns {HTMLElement}
 */
export function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * The first element under a root that matches a selector. The page's own markup is sure to have it.
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function find(root, selector) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/**
 * Leaves an element alone if it has the text already, so that the browser lays nothing out again.
 * @param {HTMLElement} target
 * @param {string} text
 * @returns {void}
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * The item of a list at an index, or at the nearer end of it.
 * @template T
 * @param {T[]} list
 * @param {number} index
 * @returns {T}
 */
export function at(list, index) {
  return /** @type {T} */ (list[Math.max(0, Math.min(index, list.length - 1))]);
}
