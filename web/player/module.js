// Starts the WebAssembly in the page, and opens the page's character with it.
import {element} from './page.js';

/**
 * What player.c exports. Strings and pictures are addresses in `memory`.
 * @typedef {{memory: WebAssembly.Memory} & Record<'allocate' | 'open' | 'moveCamera' | 'centre'
 *   | 'update' | 'draw' | 'play' | 'pause' | 'isPaused' | 'seek' | 'clip' | 'clipTime'
 *   | 'clipDuration' | 'clipFps' | 'clipCount' | 'clipName' | 'jointCount' | 'cycleCount'
 *   | 'cycleName' | 'speed' | 'blend' | 'isAirborne' | 'maxPixels' | 'pushWalk' | 'pushJog'
 *   | 'pushRun' | 'deadZone' | 'degreesAPixel' | 'degreesASecond' | 'wheelZoom' | 'maxFrameSeconds',
 *   (...numbers: (number | boolean)[]) => number>} Player
 */

const bytesOf = (/** @type {string} */ id) =>
  Uint8Array.from(atob(element(id).textContent ?? ''), letter => letter.charCodeAt(0));

export function textAt(/** @type {Player} */ player, /** @type {number} */ address) {
  const bytes = new Uint8Array(player.memory.buffer, address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

export async function openPlayer() {
  const stream = new Response(bytesOf('module')).body?.pipeThrough(new DecompressionStream('gzip'));
  const {instance} = await WebAssembly.instantiate(await new Response(stream).arrayBuffer());
  const player = /** @type {Player} */ (instance.exports);
  const file = bytesOf('character'), address = player.allocate(file.length);
  new Uint8Array(player.memory.buffer).set(file, address);
  const problem = player.open(address, file.length);
  if (problem) throw new Error(textAt(player, problem));
  return player;
}

/** A stick's push, less its dead zone; null inside that. */
export function pastDeadZone(/** @type {Player} */ player, /** @type {number} */ right, /** @type {number} */ up) {
  const push = Math.hypot(right, up), deadZone = player.deadZone();
  const scale = (push - deadZone) / (1 - deadZone) / push;
  return push > deadZone ? [right * scale, up * scale] : null;
}
