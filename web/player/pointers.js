// Fingers and the mouse: the stick on the screen, and the camera.
import {pastDeadZone} from './module.js';
import {canvas, element, isFramed} from './page.js';
/** @typedef {import('./module.js').Player} Player */

/** @type {number[] | null} */
export let touchPush = null;

export function listenToStick(/** @type {Player} */ player) {
  const stick = element('stick');
  stick.onpointerdown = stick.onpointermove = event => {
    if (event.type === 'pointerdown') stick.setPointerCapture(event.pointerId);
    if (!stick.hasPointerCapture(event.pointerId)) return;
    const {left, top, width} = stick.getBoundingClientRect();
    touchPush = pastDeadZone(player, 2 * (event.clientX - left) / width - 1, 1 - 2 * (event.clientY - top) / width);
  };
  stick.onlostpointercapture = () => { touchPush = null; };
}

/** One finger or the mouse orbits. Two fingers pan and zoom, as do another button and the wheel. */
export function listenToCamera(/** @type {Player} */ player) {
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) + 1;
  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  };
  canvas.onlostpointercapture = event => held.delete(event.pointerId);
  canvas.onpointermove = event => {
    const last = held.get(event.pointerId), other = [...held.values()].find(finger => finger !== last);
    if (!last) return;
    held.set(event.pointerId, event);
    const right = event.clientX - last.clientX, up = last.clientY - event.clientY;
    const height = Math.min(canvas.clientHeight, canvas.clientWidth) * held.size;
    if (other || event.shiftKey || event.buttons > 1) {
      player.moveCamera(0, 0, other ? 1 - apart(last, other) / apart(event, other) : 0, right / height, up / height);
    } else {
      player.moveCamera(right * player.degreesAPixel(), up * player.degreesAPixel(), 0, 0, 0);
    }
  };
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.ondblclick = () => player.centre();
  canvas.addEventListener('wheel', event => {
    // In a frame the wheel scrolls the page around it. A pinch on a touchpad comes with Ctrl.
    if (isFramed && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    player.moveCamera(0, 0, -Math.max(-player.wheelZoom(), Math.min(player.wheelZoom(), event.deltaY / 500)), 0, 0);
  }, {passive: false});
}
