// The page's elements: text, and buttons that any finger can press.

export const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
export const isFramed = top !== self;

export function write(/** @type {string} */ id, /** @type {string} */ text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Whether a button that stays pressed is down. */
export const isOn = (/** @type {string} */ id) => element(id).getAttribute('aria-pressed') === 'true';
export const turn = (/** @type {string} */ id, on = !isOn(id)) => element(id).setAttribute('aria-pressed', String(on));

/** A second finger makes no click, so a pointer acts as it goes down. A click of no count is a key's. */
export function onPress(/** @type {string} */ id, /** @type {() => void} */ act) {
  element(id).onpointerdown = event => { if (!event.button) act(); };
  element(id).onclick = event => { if (!event.detail) act(); };
}
