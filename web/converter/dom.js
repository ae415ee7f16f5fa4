// Finding and making the page's elements. Users' names only ever go in as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

export const part = (/** @type {string} */ id) => element(id, HTMLElement);
export const input = (/** @type {string} */ id) => element(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => element(id, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** Shows an element with this text, or hides it if there is none. */
export function showText(/** @type {string} */ id, /** @type {string} */ text) {
  if (part(id).textContent !== text) part(id).textContent = text;
  part(id).hidden = !text;
}

/**
 * A name with a button that takes it away.
 * @param {string} name
 * @param {() => void} remove
 */
export function chip(name, remove, isStruck = false) {
  const button = make('button', {type: 'button', ariaLabel: `Remove ${name}`, onclick: remove}, '×');
  return make('li', {}, make(isStruck ? 's' : 'span', {}, name), button);
}
