// The script of a character's own page: it hands the controls to player.c, and shows the pixels
// that come back. player.cmake joins it to the modules that it imports.
import {offerClips, playClip, showClip, stepFrame, togglePause} from './clips.js';
import {readGamepad} from './gamepad.js';
import {hasKeys, heldKeys, keyDirection, listenToKeys, releaseKeys} from './keys.js';
import {openPlayer, textAt} from './module.js';
import {canvas, element, isFramed, isOn, onPress, turn, write} from './page.js';
import {listenToCamera, listenToStick, touchPush} from './pointers.js';
/** @typedef {import('./module.js').Player} Player */

/** Milliseconds. While drawing takes longer, a dense screen gets fewer pixels. */
const SLOW_FRAME = 14;
const PACES = ['walk', 'jog', 'run'];
/** Moves that last while a key is held. Their buttons stay pressed, as a player has only two thumbs. */
const HELD_MOVES = {crouch: 'KeyC', strafe: 'KeyQ', reach: 'KeyE'};

let wantsJump = false, isInView = true;

const setPace = (/** @type {string} */ pace) => PACES.forEach(id => turn(id, id === pace));

/** What each key does as it goes down. */
function actionsFor(/** @type {Player} */ player) {
  const next = () => playClip(player, player.clip() + 1), previous = () => playClip(player, Math.max(player.clip(), 0) - 1);
  const pause = () => togglePause(player);
  /** @type {Record<string, () => void>} */
  const actions = {
    KeyK: () => turn('skeleton'), KeyO: () => turn('outline'), KeyN: next, KeyB: previous, Enter: pause,
    Comma: () => stepFrame(player, -1), Period: () => stepFrame(player, 1),
  };
  if (!player.cycleCount()) return {...actions, Space: pause, ArrowRight: next, KeyD: next, ArrowLeft: previous, KeyA: previous};
  actions.Space = () => {
    wantsJump = true;
    player.pause(false);
  };
  PACES.forEach((pace, i) => { actions[`Digit${i + 1}`] = () => setPace(pace); });
  for (const code of Object.values(HELD_MOVES)) actions[code] = () => player.pause(false);
  return actions;
}

function offerControls(/** @type {Player} */ player, /** @type {Record<string, () => void>} */ actions) {
  document.body.classList.toggle('walks', player.cycleCount() > 0);
  element('skeleton').hidden = !player.jointCount();
  for (const id of ['more', 'outline', 'skeleton', ...Object.keys(HELD_MOVES)]) onPress(id, () => turn(id));
  for (const pace of PACES) onPress(pace, () => setPace(pace));
  onPress('jump', actions.Space);
  offerClips(player);
  listenToKeys(actions);
  listenToStick(player);
  listenToCamera(player);
  new IntersectionObserver(entries => entries.forEach(entry => {
    isInView = entry.isIntersecting;
    if (entry.intersectionRatio < 0.3) releaseKeys();
  }), {threshold: [0, 0.3]}).observe(canvas);
}

function keyPush(/** @type {Player} */ player) {
  const shift = heldKeys.has('ShiftLeft') || heldKeys.has('ShiftRight');
  const push = shift || isOn('run') ? player.pushRun() : isOn('jog') ? player.pushJog() : player.pushWalk();
  return keyDirection().map(part => part * push);
}

function steer(/** @type {Player} */ player, /** @type {Record<string, () => void>} */ actions, /** @type {number} */ seconds) {
  const pad = readGamepad(player, actions, seconds), [right, away] = pad?.push ?? touchPush ?? keyPush(player);
  const held = (/** @type {keyof HELD_MOVES} */ move) => isOn(move) || heldKeys.has(HELD_MOVES[move]) || (pad?.[move] ?? false);
  if (player.cycleCount() && (right || away)) player.pause(false);
  player.update(right, away, held('crouch'), wantsJump, held('strafe'), held('reach'), seconds);
  wantsJump = false;
  const travel = 70 / Math.max(1, Math.hypot(right, away));
  element('knob').style.transform = `translate(${right * travel}%, ${-away * travel}%)`;
}

function blendText(/** @type {Player} */ player) {
  if (player.isAirborne()) return 'in the air';
  const name = (/** @type {number} */ blend) => blend ? textAt(player, player.cycleName(blend - 1)) : 'idle';
  const hundredths = Math.round(Math.min(player.blend(), player.cycleCount()) * 100);
  const lower = Math.floor(hundredths / 100), percent = hundredths % 100;
  return percent ? `${100 - percent}% ${name(lower)} + ${percent}% ${name(lower + 1)}` : name(lower);
}

function showState(/** @type {Player} */ player) {
  const clip = showClip(player), walks = player.cycleCount();
  write('blend', clip ?? (walks ? blendText(player) : ''));
  write('speed', !walks ? '' : player.isPaused() ? 'paused' : `${player.speed().toFixed(1)} m/s`);
  write('hint', !walks ? 'Drag to look around, Shift-drag to pan'
    : !hasKeys() ? 'Click, then steer with the arrow keys'
      : `Arrows or WASD move, Shift runs, drag to look${isFramed ? '. Esc frees the keys' : ''}`);
}

let maxPixelRatio = 2, meanDrawTime = 0;
function draw(/** @type {Player} */ player) {
  const {clientWidth, clientHeight} = canvas, started = performance.now();
  const scale = Math.min(devicePixelRatio, maxPixelRatio, Math.sqrt(player.maxPixels() / clientWidth / clientHeight));
  const width = Math.floor(clientWidth * scale), height = Math.floor(clientHeight * scale);
  if (!width || !height) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const address = player.draw(width, height, isOn('skeleton'), isOn('outline'));
  const pixels = new Uint8ClampedArray(player.memory.buffer, address, width * height * 4);
  canvas.getContext('2d', {alpha: false})?.putImageData(new ImageData(pixels, width), 0, 0);

  meanDrawTime += (Math.min(performance.now() - started, 3 * SLOW_FRAME) - meanDrawTime) / 30;
  if (meanDrawTime > SLOW_FRAME && scale > 1) [maxPixelRatio, meanDrawTime] = [Math.max(1, scale * 0.8), 0];
}

function run(/** @type {Player} */ player) {
  const actions = actionsFor(player);
  offerControls(player, actions);
  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    if (isInView) {
      steer(player, actions, Math.min((now - before) / 1000, player.maxFrameSeconds()));
      draw(player);
      showState(player);
    }
    before = now;
    requestAnimationFrame(frame);
  });
}

document.body.classList.toggle('framed', isFramed);
openPlayer().then(run).catch(error => {
  element('problem').hidden = false;
  write('problem', `This character cannot be played here (${error.message}). Try a newer browser.`);
});
