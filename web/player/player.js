// The script of a character's own page: it hands keys, touches and gamepads to player.c, and shows
// the pixels that come back.

/**
 * What player.c exports. Strings and pictures are addresses in `memory`.
 * @typedef {{memory: WebAssembly.Memory} & Record<'allocate' | 'open' | 'update' | 'draw'
 *   | 'play' | 'clipCount' | 'clipName' | 'jointCount' | 'cycleCount' | 'cycleName' | 'speed'
 *   | 'blend' | 'maxPixels' | 'pushWalk' | 'pushJog' | 'pushRun' | 'deadZone' | 'degreesAPixel'
 *   | 'degreesASecond' | 'wheelZoom' | 'maxFrameSeconds', (...numbers: number[]) => number>} Player
 */

/** @type {Record<string, [right: number, away: number]>} */
const DIRECTIONS = {
  ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
  KeyW: [0, 1], KeyS: [0, -1], KeyA: [-1, 0], KeyD: [1, 0],
};
/** Milliseconds. While drawing takes longer, a dense screen gets fewer pixels. */
const SLOW_FRAME = 14;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const clips = /** @type {HTMLSelectElement} */ (element('clips'));
const paces = [...element('paces').children];

/** What the player is doing. The camera's moves add up until the next frame takes them. */
const input = {
  /** @type {Set<string>} */ keys: new Set(),
  /** @type {number[] | null} */ touch: null,
  /** @type {boolean[]} */ buttons: [],
  pace: 0, turn: 0, tilt: 0, zoom: 0,
};

const bytesOf = (/** @type {string} */ id) =>
  Uint8Array.from(atob(element(id).textContent ?? ''), letter => letter.charCodeAt(0));

function textAt(/** @type {Player} */ player, /** @type {number} */ address) {
  const bytes = new Uint8Array(player.memory.buffer, address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

function write(/** @type {string} */ id, /** @type {string} */ text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

async function openPlayer() {
  const stream = new Response(bytesOf('module')).body?.pipeThrough(new DecompressionStream('gzip'));
  const {instance} = await WebAssembly.instantiate(await new Response(stream).arrayBuffer());
  const player = /** @type {Player} */ (instance.exports);
  const file = bytesOf('character'), address = player.allocate(file.length);
  new Uint8Array(player.memory.buffer).set(file, address);
  const problem = player.open(address, file.length);
  if (problem) throw new Error(textAt(player, problem));
  return player;
}

function setPace(/** @type {number} */ pace) {
  input.pace = pace;
  paces.forEach((button, i) => button.setAttribute('aria-pressed', String(i === pace)));
}

/** @typedef {'skeleton' | 'outline'} Switch A button that stays pressed. */
const isOn = (/** @type {Switch} */ id) => element(id).getAttribute('aria-pressed') === 'true';
const toggle = (/** @type {Switch} */ id) => element(id).setAttribute('aria-pressed', String(!isOn(id)));

let lastClip = -1;
function playClip(/** @type {Player} */ player, /** @type {number} */ clip) {
  const count = player.clipCount();
  if (!count) return;
  lastClip = (clip + count) % count;
  player.play(lastClip);
  // Over a gait a clip plays once, so the menu goes back to its heading.
  clips.value = player.cycleCount() ? '' : String(lastClip);
  if (!player.cycleCount()) write('blend', textAt(player, player.clipName(lastClip)));
}

function offerControls(/** @type {Player} */ player) {
  const walks = player.cycleCount() > 0;
  element('stick').hidden = element('paces').hidden = !walks;
  paces.forEach((button, i) => button.addEventListener('click', () => setPace(i)));
  element('skeleton').hidden = !player.jointCount();
  element('skeleton').onclick = () => toggle('skeleton');
  element('outline').onclick = () => toggle('outline');

  if (walks) clips.add(Object.assign(new Option('Play a clip', '', true, true), {hidden: true}));
  for (let i = 0; i < player.clipCount(); i++) clips.add(new Option(textAt(player, player.clipName(i)), String(i)));
  clips.hidden = clips.length < 2;
  clips.onchange = () => {
    playClip(player, Number(clips.value));
    if (walks) canvas.focus();
  };
  if (!walks) playClip(player, 0);
}

function listenToKeys(/** @type {Player} */ player) {
  addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === clips) return;
    const {code} = event, direction = DIRECTIONS[code];
    input.keys.add(code);
    if (direction) event.preventDefault();
    if (event.repeat) return;
    if (/^Digit[123]$/.test(code)) setPace(Number(code[5]) - 1);
    else if (code === 'KeyK') toggle('skeleton');
    else if (code === 'KeyO') toggle('outline');
    else if (code === 'KeyN') playClip(player, lastClip + 1);
    else if (direction?.[0] && !player.cycleCount()) playClip(player, lastClip + direction[0]);
  });
  addEventListener('keyup', event => input.keys.delete(event.code));
  addEventListener('blur', () => input.keys.clear());
}

function listenToStick() {
  const stick = element('stick');
  stick.onpointerdown = stick.onpointermove = event => {
    if (event.type === 'pointerdown') stick.setPointerCapture(event.pointerId);
    else if (!input.touch) return;
    const {left, top, width} = stick.getBoundingClientRect();
    input.touch = [2 * (event.clientX - left) / width - 1, 1 - 2 * (event.clientY - top) / width];
  };
  stick.onpointerup = stick.onpointercancel = () => { input.touch = null; };
}

/** One finger or the mouse orbits; two fingers or the wheel zoom. */
function listenToCamera(/** @type {Player} */ player) {
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) + 1;
  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = event => held.delete(event.pointerId);
  canvas.onpointermove = event => {
    const last = held.get(event.pointerId), other = [...held.values()].find(finger => finger !== last);
    if (!last) return;
    held.set(event.pointerId, event);
    if (other) {
      input.zoom += 1 - apart(last, other) / apart(event, other);
    } else {
      input.turn += (event.clientX - last.clientX) * player.degreesAPixel();
      input.tilt -= (event.clientY - last.clientY) * player.degreesAPixel();
    }
  };
  canvas.addEventListener('wheel', event => {
    if (!document.hasFocus()) return; // in a frame, the wheel belongs to the page around it
    event.preventDefault();
    input.zoom -= Math.max(-player.wheelZoom(), Math.min(player.wheelZoom(), event.deltaY / 500));
  }, {passive: false});
}

/** Follows the first gamepad's buttons and right stick, and gives its left stick if it is pushed. */
function readGamepad(/** @type {Player} */ player, /** @type {number} */ seconds) {
  let pad;
  try {
    pad = navigator.getGamepads().find(Boolean);
  } catch {
    return null; // a frame may be denied gamepads
  }
  if (!pad) return null;
  const [right = 0, back = 0, turn = 0, down = 0] = pad.axes, deadZone = player.deadZone();
  if (Math.hypot(turn, down) > deadZone) {
    input.turn += turn * player.degreesASecond() * seconds;
    input.tilt -= down * player.degreesASecond() * seconds;
  }
  const buttons = pad.buttons.map(button => button.pressed);
  if (buttons[0] && !input.buttons[0]) playClip(player, lastClip + 1);
  if (buttons[3] && !input.buttons[3]) toggle('skeleton');
  input.buttons = buttons;
  const push = Math.hypot(right, back), scale = (push - deadZone) / (1 - deadZone) / push;
  return push > deadZone ? [right * scale, -back * scale] : null;
}

function readKeys(/** @type {Player} */ player) {
  let right = 0, away = 0;
  for (const code of input.keys) {
    right += DIRECTIONS[code]?.[0] ?? 0;
    away += DIRECTIONS[code]?.[1] ?? 0;
  }
  const shift = input.keys.has('ShiftLeft') || input.keys.has('ShiftRight');
  const pushes = [player.pushWalk(), player.pushJog(), player.pushRun()];
  const scale = (shift ? player.pushRun() : pushes[input.pace]) / (Math.hypot(right, away) || 1);
  return [right * scale, away * scale];
}

function showGait(/** @type {Player} */ player, /** @type {number[]} */ [right, away]) {
  const name = (/** @type {number} */ blend) => blend ? textAt(player, player.cycleName(blend - 1)) : 'idle';
  const hundredths = Math.round(Math.min(player.blend(), player.cycleCount()) * 100);
  const lower = Math.floor(hundredths / 100), percent = hundredths % 100;
  write('speed', `${player.speed().toFixed(1)} m/s`);
  write('blend', percent ? `${100 - percent}% ${name(lower)} + ${percent}% ${name(lower + 1)}` : name(lower));
  write('hint', document.hasFocus() ? 'Arrows or WASD to move, Shift to run, drag to look' : 'Click, then steer with the arrow keys');
  const travel = 70 / Math.max(1, Math.hypot(right, away));
  element('knob').style.transform = `translate(${right * travel}%, ${-away * travel}%)`;
}

let maxPixelRatio = 2, meanDrawTime = 0;
function draw(/** @type {Player} */ player) {
  const {clientWidth, clientHeight} = canvas, started = performance.now();
  const scale = Math.min(devicePixelRatio, maxPixelRatio, Math.sqrt(player.maxPixels() / clientWidth / clientHeight));
  const width = Math.floor(clientWidth * scale), height = Math.floor(clientHeight * scale);
  if (!width || !height) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const address = player.draw(width, height, Number(isOn('skeleton')), Number(isOn('outline')));
  const pixels = new Uint8ClampedArray(player.memory.buffer, address, width * height * 4);
  canvas.getContext('2d', {alpha: false})?.putImageData(new ImageData(pixels, width), 0, 0);

  meanDrawTime += (Math.min(performance.now() - started, 3 * SLOW_FRAME) - meanDrawTime) / 30;
  if (meanDrawTime > SLOW_FRAME && scale > 1) [maxPixelRatio, meanDrawTime] = [Math.max(1, scale * 0.8), 0];
}

function run(/** @type {Player} */ player) {
  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    const seconds = Math.min((now - before) / 1000, player.maxFrameSeconds());
    before = now;
    const stick = readGamepad(player, seconds) ?? input.touch ?? readKeys(player);
    player.update(stick[0], stick[1], input.turn, input.tilt, input.zoom, seconds);
    input.turn = input.tilt = input.zoom = 0;
    draw(player);
    if (player.cycleCount()) showGait(player, stick);
    requestAnimationFrame(frame);
  });
}

document.body.classList.toggle('framed', top !== self);
openPlayer().then(player => {
  write('hint', 'Drag to look around');
  offerControls(player);
  listenToKeys(player);
  listenToStick();
  listenToCamera(player);
  run(player);
}).catch(error => {
  element('problem').hidden = false;
  write('problem', `This character cannot be played here (${error.message}). Try a newer browser.`);
});
