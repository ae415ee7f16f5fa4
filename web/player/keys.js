// The keyboard: which keys are down, and whose they are when the page is in a frame.
import {canvas, isFramed} from './page.js';

/** @type {Record<string, [right: number, away: number]>} */
const DIRECTIONS = {
  ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
  KeyW: [0, 1], KeyS: [0, -1], KeyA: [-1, 0], KeyD: [1, 0],
};
/** The keys that scroll a page, and that work a menu, a slider or a button. */
const BROWSER_KEYS = /^(Arrow|Space|Enter)/;

/** @type {Set<string>} */
export const heldKeys = new Set();
let tabbed = false, released = false;

/** In a frame, Escape or scrolling away gives the keys back to the page around it, until a click. */
export const hasKeys = () => document.hasFocus() && !released;

export function releaseKeys() {
  released = isFramed;
  heldKeys.clear();
}

/** The direction of the keys that are down, of length 1 or 0. */
export function keyDirection() {
  let right = 0, away = 0;
  for (const code of heldKeys) {
    right += DIRECTIONS[code]?.[0] ?? 0;
    away += DIRECTIONS[code]?.[1] ?? 0;
  }
  const length = Math.hypot(right, away) || 1;
  return [right / length, away / length];
}

/** @param {Record<string, () => void>} actions What a press does, by the key's code. */
export function listenToKeys(actions) {
  addEventListener('keydown', event => {
    const {code} = event;
    if (code === 'Escape') releaseKeys();
    if (code === 'Tab') [tabbed, released] = [true, false];
    if (released || event.ctrlKey || event.metaKey || event.altKey || !(code in actions || code in DIRECTIONS || /^Shift/.test(code))) return;
    // A control keeps its own keys only for someone who came to it by the keyboard.
    if (tabbed && event.target !== canvas && event.target !== document.body && BROWSER_KEYS.test(code)) return;
    if (!/^Shift/.test(code)) canvas.focus({preventScroll: true});
    event.preventDefault();
    heldKeys.add(code);
    if (!event.repeat || /Comma|Period/.test(code)) actions[code]?.();
  });
  // macOS sends no keyup while Command is down.
  addEventListener('keyup', event => /^Meta/.test(event.code) ? heldKeys.clear() : heldKeys.delete(event.code));
  // Nor does an open menu, or another window.
  for (const type of ['blur', 'contextmenu']) addEventListener(type, () => heldKeys.clear());
  addEventListener('pointerdown', event => {
    tabbed = released = false;
    if (event.target instanceof HTMLSelectElement) heldKeys.clear();
  }, true);
  addEventListener('focusin', event => event.target instanceof HTMLSelectElement && heldKeys.clear());
}
