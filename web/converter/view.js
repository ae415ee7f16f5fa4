// Everything that reads or changes the page's elements. Users' names only ever go in as text.

/**
 * What `lope info --json` says, as far as the page uses it.
 * @typedef {{name: string, seconds: number, loop: boolean, moves: boolean, kept: boolean}} ClipInfo
 * @typedef {{name: string, speed: number}} CycleInfo
 * @typedef {{joints: number, triangles: number, clips: ClipInfo[], gait?: {cycles: CycleInfo[]}}} Info
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** @param {string} id */
export const part = id => element(id, HTMLElement);
/** @param {string} id */
export const input = id => element(id, HTMLInputElement);

/**
 * @template {'a' | 'button' | 'iframe' | 'input' | 'label' | 'li' | 's' | 'small' | 'span'} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

// The slider's stops, as percentages of the height.
const ERRORS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2];

const FIGURES = ['likeness', 'stick', 'mesh'];

const clipBoxes = () => [...part('clips').querySelectorAll('input')];

/** @param {string} text Nothing, to take the message away. */
export function showError(text) {
  part('error').textContent = text;
  part('error').hidden = !text;
}

/**
 * @param {string} text Nothing, when the work is done.
 * @param {number} [percent]
 */
export function showWork(text, percent) {
  const bar = element('progress', HTMLProgressElement);
  part('work').hidden = !text;
  if (part('work-text').textContent !== text) part('work-text').textContent = text;
  if (percent === undefined) bar.removeAttribute('value');
  else bar.value = percent;
}

/**
 * @param {string[]} inputs
 * @param {Map<string, string>} unread Those that are left out, and why.
 * @param {(input: string) => void} remove
 */
export function showInputs(inputs, unread, remove) {
  document.body.classList.toggle('open', inputs.length > unread.size);
  part('files').hidden = !inputs.length;
  part('unread').textContent = [...unread.values()].join('\n');
  part('unread').hidden = !unread.size;
  part('inputs').replaceChildren(...inputs.map(path => {
    const name = path.split(/[/:]/).at(-1) ?? path;
    const button = make('button', {type: 'button', ariaLabel: `Remove ${name}`, onclick: () => remove(path)}, '×');
    return make('li', {}, make(unread.has(path) ? 's' : 'span', {}, name), button);
  }));
}

/** @param {Info | null} info Null while there is no character. */
export function showCharacter(info) {
  document.body.classList.toggle('ready', info !== null);
  if (!info) return showPreview('');
  input('gait').checked = Boolean(info.gait);
  // A lone walk starts as a clip, but can be driven too.
  part('gait-row').hidden = !info.gait && !(info.joints && info.clips.some(clip => clip.loop && clip.moves));
  part('gait-note').textContent = info.gait?.cycles.map(({name, speed}) => `${name} ${speed.toFixed(1)} m/s`).join(', ') ?? '';
  input('mesh').disabled = !info.triangles;
  input('stick').disabled = !info.joints && info.triangles > 0;
  input('likeness').disabled = !info.joints || !info.triangles;
  const usable = FIGURES.map(input).filter(figure => !figure.disabled);
  if (!usable.some(figure => figure.checked)) usable[0].checked = true;
  part('clips').replaceChildren(...info.clips.map(({name, seconds, kept}) => make('label', {},
    make('input', {type: 'checkbox', value: name, checked: kept}),
    make('span', {}, name),
    make('small', {}, `${seconds.toFixed(1)} s`))));
}

export const resetChoices = () => element('choices', HTMLFormElement).reset();

/**
 * Splits at spaces, except between quotes, as a shell would.
 * @param {string} line
 */
const wordsOf = line => (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map(word => word.replace(/(["'])(.*?)\1/g, '$2'));

/**
 * Whether the user typed one of these options.
 * @param {...string} names
 */
const typed = (...names) => wordsOf(input('more').value).some(word => names.includes(word.split('=')[0]));

function motionOptions() {
  const refused = typed('--no-gait') || /--codec[ =]+delta/.test(input('more').value); // that string holds no gait
  const asked = typed('--gait', '--idle', '--walk', '--run');
  input('gait').disabled = refused || asked;
  const gait = asked || (input('gait').checked && !refused);
  const boxes = clipBoxes(), named = typed('--clip', '--skip');
  for (const box of boxes) box.disabled = named;
  // With no gait and no clip there would be nothing to see.
  if (!gait && !boxes.some(box => box.checked)) boxes.forEach(box => (box.checked = true));
  return [
    ...(input('gait').disabled ? [] : [gait ? '--gait' : '--no-gait']),
    ...(named ? [] : boxes.map(box => `${box.checked ? '--clip' : '--skip'}=${box.value}`)),
  ];
}

function figureOptions() {
  const figure = element('figure', HTMLFieldSetElement);
  figure.disabled = typed('--figure', '--moves', '--faces');
  part('faces-row').hidden = !input('mesh').checked;
  if (figure.disabled) return [];
  const {value: faces} = element('faces', HTMLSelectElement);
  return [
    `--figure=${FIGURES.find(id => input(id).checked)}`,
    ...(input('mesh').checked && faces ? [`--max-faces=${faces}`] : []),
    ...(input('outline').checked ? ['--outline'] : []),
  ];
}

function sizeOptions() {
  const error = ERRORS[input('error-slider').valueAsNumber];
  const size = input('size').valueAsNumber;
  input('size').disabled = typed('--size', '--error');
  input('error-slider').disabled = input('size').disabled || size > 0;
  input('error-slider').ariaValueText = part('error-value').textContent = `${error}% of the height`;
  return input('size').disabled ? [] : [size > 0 ? `--size=${Math.floor(size)}` : `--error=${error}%`];
}

/** The choices on the page, as the command's options. A typed option turns off the controls that it overrules. */
export function readChoices() {
  return [...motionOptions(), ...figureOptions(), ...sizeOptions(), ...wordsOf(input('more').value)];
}

/** @param {string} html */
export function showPreview(html) {
  // A new frame each time, because changing an old one would add to the browser's history.
  const frame = make('iframe', {title: 'Your character: steer it with the arrow keys', srcdoc: html, allow: 'gamepad'});
  frame.sandbox.add('allow-scripts');
  // It takes the keys, unless the user is busy with the panel.
  frame.onload = () => part('panel').contains(document.activeElement) || frame.focus({preventScroll: true});
  frame.onanimationend = () => {
    while (frame.previousSibling) frame.previousSibling.remove();
  };
  if (html) part('preview').append(frame);
  else part('preview').replaceChildren();
}

/**
 * @param {'string' | 'file'} which
 * @param {number} [bytes] Left out while it is not known.
 */
export function showBytes(which, bytes) {
  part(`${which}-bytes`).textContent = bytes?.toLocaleString('en') ?? '…';
}

/** @param {{notes: import('./command.js').Note[], error: number}[]} outputs Those made so far; errors are in metres. */
export function showReport(outputs) {
  const lines = outputs.flatMap(({notes}) => notes.map(({file, text}) => (file ? `${file.split('/').at(-1)}: ${text}` : text)));
  part('report').textContent = [...new Set(lines)].join('\n');
  const millimetres = 1000 * Math.max(...outputs.map(({error}) => error));
  part('measured').textContent = outputs.length ? `${Number(millimetres.toPrecision(3))} mm` : '…';
}

/** @param {string} text */
export function announce(text) {
  part('done').textContent = text;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], {type: 'application/octet-stream'}));
  make('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
