/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (found);
}

/**
 * Text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string | false | undefined)} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws again only the items that have changed, and keeps the focus on a button of the same name.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function fill(parent, items, draw) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  items.forEach((item, i) => {
    const [old, source] = [parent.children[i], JSON.stringify(item)];
    if (old && drawnFrom.get(old) === source) return;
    const fresh = draw(item);
    drawnFrom.set(fresh, source);
    if (old) old.replaceWith(fresh);
    else parent.append(fresh);
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  if (focused && !focused.isConnected) {
    [...parent.querySelectorAll("button")].find((button) => button.textContent === focused.textContent)?.focus();
  }
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
