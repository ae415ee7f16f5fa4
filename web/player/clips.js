// The menu of clips, and the timeline of the one that is playing.
import {textAt} from './module.js';
import {element, onPress, write} from './page.js';
/** @typedef {import('./module.js').Player} Player */

const menu = /** @type {HTMLSelectElement} */ (element('clips'));
const slider = /** @type {HTMLInputElement} */ (element('time'));

const frameOf = (/** @type {Player} */ player, /** @type {number} */ seconds) => Math.round(seconds * player.clipFps());

export function playClip(/** @type {Player} */ player, /** @type {number} */ clip) {
  player.pause(false);
  player.play(clip);
}

export const togglePause = (/** @type {Player} */ player) => player.pause(!player.isPaused());

export function stepFrame(/** @type {Player} */ player, /** @type {number} */ step) {
  if (player.clipTime() < 0) return;
  const frames = frameOf(player, player.clipDuration()) + 1;
  player.seek((frameOf(player, player.clipTime()) + step + frames) % frames / player.clipFps());
}

export function offerClips(/** @type {Player} */ player) {
  // Over a gait a clip plays once, and then the menu goes back to this heading.
  if (player.cycleCount()) menu.add(Object.assign(new Option('Play a clip', '-1', true, true), {hidden: true}));
  for (let i = 0; i < player.clipCount(); i++) menu.add(new Option(textAt(player, player.clipName(i)), String(i)));
  menu.hidden = menu.length < 2;
  menu.onchange = () => playClip(player, Number(menu.value));
  slider.onpointerdown = () => player.pause(true);
  slider.oninput = () => player.seek(slider.valueAsNumber / player.clipFps());
  onPress('pause', () => togglePause(player));
  onPress('back', () => stepFrame(player, -1));
  onPress('forward', () => stepFrame(player, 1));
}

let shownClip = -1;
/** Shows which clip is playing, and how far it is. Gives its name, or null. */
export function showClip(/** @type {Player} */ player) {
  const time = player.clipTime(), clip = time < 0 ? -1 : player.clip();
  if (clip !== shownClip) menu.value = String(shownClip = clip);
  element('timeline').hidden = clip < 0;
  if (clip < 0) return null;
  const frame = frameOf(player, time), last = frameOf(player, player.clipDuration());
  Object.assign(slider, {max: last, value: frame});
  write('frame', `${frame} / ${last}`);
  element('pause').setAttribute('aria-label', player.isPaused() ? 'Play' : 'Pause');
  return textAt(player, player.clipName(clip));
}
