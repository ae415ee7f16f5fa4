// The first gamepad, in the standard layout.
import {pastDeadZone} from './module.js';

const BUTTON_B = 1, LEFT_TRIGGER = 6, RIGHT_TRIGGER = 7;
/** @type {Record<number, string>} The key that a button stands for. */
const BUTTON_KEYS = {0: 'Space', 3: 'KeyK', 4: 'KeyO', 9: 'Enter', 12: 'KeyB', 13: 'KeyN', 14: 'ArrowLeft', 15: 'ArrowRight'};

/** @type {boolean[]} */
let wasPressed = [];

/**
 * Moves the camera and does what its buttons ask. Gives what it holds down, or null with no gamepad.
 * @param {import('./module.js').Player} player
 * @param {Record<string, () => void>} actions By the key's code.
 * @param {number} seconds
 */
export function readGamepad(player, actions, seconds) {
  let pad;
  try {
    pad = navigator.getGamepads().find(Boolean);
  } catch {
    return null; // a frame may be denied gamepads
  }
  if (!pad) return null;
  const [right = 0, back = 0, swing = 0, down = 0] = pad.axes, degrees = player.degreesASecond() * seconds;
  const orbit = pastDeadZone(player, swing, -down);
  if (orbit) player.moveCamera(orbit[0] * degrees, orbit[1] * degrees, 0, 0, 0);
  const pressed = pad.buttons.map(button => button.pressed);
  pressed.forEach((isDown, i) => isDown && !wasPressed[i] && actions[BUTTON_KEYS[i]]?.());
  wasPressed = pressed;
  return {
    push: pastDeadZone(player, right, -back),
    crouch: pad.buttons[RIGHT_TRIGGER]?.value, strafe: pressed[LEFT_TRIGGER], reach: pressed[BUTTON_B],
  };
}
