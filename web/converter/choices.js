// The panel of choices: what it offers for a character, and the command's options that it stands for.
import {element, input, part, select} from './dom.js';
import {TickList} from './ticks.js';

/** @typedef {import('./library.js').Character} Character */
/**
 * @typedef {object} Options Each is the words for one run of the command, after its inputs.
 * @property {string} name Of the downloads, without an extension.
 * @property {string[]} figure For Scratch and the web page.
 * @property {string[] | null} mesh For the engines' files, if they are to have the real mesh instead.
 */

// The slider's stops, as percentages of the height.
const ERRORS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2];
const FIGURES = ['likeness', 'stick', 'mesh'];
const FEW_CLIPS = 6; // need no search

const clips = new TickList('clips'), parts = new TickList('parts');
/** What the user chose, which outlasts a character that cannot have it. */
let wantsGait = /** @type {boolean | null} */ (null), wantedFigure = FIGURES[0];

/** Splits at spaces, except between quotes, as a shell would. */
const typedWords = () => (input('more').value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map(word => word.replace(/(["'])(.*?)\1/g, '$2'));
const typed = (/** @type {string[]} */ ...names) => typedWords().some(word => names.includes(word.split('=')[0]));

export const isDelta = () => input('delta').checked || /--codec[ =]+delta/.test(input('more').value);

function offerMotion(/** @type {Character} */ {info, gait}) {
  const isRefused = typed('--no-gait') || isDelta(), isAsked = typed('--gait', '--idle', '--walk', '--run');
  part('gait-row').hidden = !gait;
  part('gait-note').textContent = isDelta() ? 'A delta string holds only clips'
    : gait?.cycles.map(({name, speed}) => `${name} ${speed.toFixed(1)} m/s`).join(', ') ?? '';
  input('gait').disabled = isRefused || isAsked;
  input('gait').checked = isAsked || (!isRefused && gait !== null && (wantsGait ?? Boolean(info.gait)));
  // Without the gait, its cycles play as clips.
  const cycles = input('gait').checked ? [] : info.gait?.cycles.map(cycle => cycle.name) ?? [];
  clips.show(info.clips.map(({name, seconds, kept}) =>
    ({name, isUsual: kept || cycles.includes(name), remark: `${seconds.toFixed(1)} s`})));
  element('clip-set', HTMLFieldSetElement).disabled = typed('--clip', '--skip');
  part('clip-tools').hidden = info.clips.length <= FEW_CLIPS;
  clips.search(part('clip-tools').hidden ? '' : input('clip-search').value);
}

function offerFigure(/** @type {Character} */ {info}) {
  const possible = {likeness: info.joints && info.triangles, stick: info.joints || !info.triangles, mesh: info.triangles};
  const usable = Object.entries(possible).flatMap(([id, can]) => (can ? [id] : []));
  for (const id of FIGURES) part(`${id}-row`).hidden = !usable.includes(id);
  input(usable.includes(wantedFigure) ? wantedFigure : usable[0]).checked = true;
  element('figure', HTMLFieldSetElement).disabled = typed('--figure', '--moves', '--faces');
  part('moves-row').hidden = !input('likeness').checked;
  part('faces-row').hidden = !input('mesh').checked;
  part('real-row').hidden = !info.triangles;
  part('texture-row').hidden = !info.textured || !(input('real').checked || input('mesh').checked);
  select('texture').disabled = typed('--texture');
  parts.show(info.meshes.map(name => ({name, isUsual: !info.spare_props.includes(name)})));
  part('part-set').hidden = info.meshes.length < 2;
}

function offerSize() {
  input('size').disabled = typed('--size', '--error');
  input('error-slider').disabled = input('size').disabled || input('size').value !== '';
  input('error-slider').ariaValueText = part('error-value').textContent = `${ERRORS[input('error-slider').valueAsNumber]}% of the height`;
  input('delta').disabled = typed('--codec');
}

/** Offers only what this character can have. A typed option turns off the controls that it overrules. */
export function offerChoices(/** @type {Character} */ character) {
  offerMotion(character);
  offerFigure(character);
  offerSize();
  input('name').placeholder = character.name;
}

/** Throws what the user should be told, unless it holds a whole number in its range or nothing. */
function checkedNumber(/** @type {string} */ id, /** @type {string} */ rule) {
  if (!input(id).validity.valid) throw new Error(rule);
  return input(id).value && input(id).valueAsNumber;
}

function motionOptions(/** @type {Character} */ {info, cuts}) {
  const hasGait = input('gait').checked, gait = typed('--gait', '--no-gait') ? [] : [hasGait ? '--gait' : '--no-gait'];
  if (typed('--clip', '--skip')) return [...cuts, ...gait];
  const ticked = clips.names(true);
  if (!hasGait && info.clips.length && !ticked.length) throw new Error('Tick a clip to play.');
  // To skip a clip that is left out anyway would take its move from the gait.
  const skipped = clips.names(false).filter(name => info.clips.some(clip => clip.name === name && clip.kept));
  return [...cuts, ...gait, ...ticked.map(name => `--clip=${name}`), ...skipped.map(name => `--skip=${name}`)];
}

function figureOptions(/** @type {Character} */ {info}) {
  if (element('figure', HTMLFieldSetElement).disabled) return [];
  const words = [`--figure=${FIGURES.find(id => input(id).checked)}`];
  const moves = input('likeness').checked && checkedNumber('moves', `Pen moves go from ${input('moves').min} to ${input('moves').max}.`);
  if (moves) words.push(`--moves=${moves}`);
  if (input('mesh').checked && select('faces').value) words.push(`--max-faces=${select('faces').value}`);
  if (input('outline').checked) words.push('--outline');
  // A hand shows one of its props, unless it is told of others.
  const shown = parts.names(true), holdsSpares = shown.some(name => info.spare_props.includes(name));
  return holdsSpares && !input('stick').checked ? [...words, ...shown.map(name => `--prop==${name}`)] : words;
}

/** @returns {Options} Throws what the user should be told, if a choice makes no sense. */
export function readChoices(/** @type {Character} */ character) {
  if (character.info.meshes.length && !parts.names(true).length) throw new Error('Tick a part to draw.');
  const common = [...motionOptions(character), ...parts.names(false).map(name => `--drop==${name}`)];
  const size = !input('size').disabled && checkedNumber('size', 'A size is a whole number of bytes, such as 2000.');
  const error = input('size').disabled ? [] : [`--error=${ERRORS[input('error-slider').valueAsNumber]}%`];
  const texture = part('texture-row').hidden || select('texture').disabled || !select('texture').value ? [] : [`--texture=${select('texture').value}`];
  const hasRealMesh = character.info.triangles && input('real').checked && !element('figure', HTMLFieldSetElement).disabled;
  return {
    name: input('name').value.replace(/[\\/:*?"<>|]/g, '_').replace(/^[.\s]+|\s+$/g, '') || character.name,
    figure: [...common, ...figureOptions(character), ...(size ? [`--size=${size}`] : error), ...(input('mesh').checked ? texture : []),
      ...(input('delta').checked && !input('delta').disabled ? ['--codec=delta'] : []), ...typedWords()],
    mesh: hasRealMesh ? [...common, '--figure=mesh', '--reorder', ...error, ...texture, ...typedWords()] : null,
  };
}

export function forgetChoices() {
  element('choices', HTMLFormElement).reset();
  clips.forget();
  parts.forget();
  wantsGait = null;
  wantedFigure = FIGURES[0];
}

/** @param {() => void} changed */
export function listenToChoices(changed) {
  part('choices').onsubmit = event => event.preventDefault();
  part('choices').onchange = ({target}) => {
    if (target === input('gait')) wantsGait = input('gait').checked;
    wantedFigure = FIGURES.find(id => target === input(id)) ?? wantedFigure;
    if (target !== input('clip-search')) changed();
  };
  input('clip-search').oninput = () => clips.search(input('clip-search').value);
  input('error-slider').oninput = offerSize;
  part('no-clips').onclick = () => (clips.untickAll(), changed());
  part('all-clips').onclick = () => (clips.tickFound(), changed());
}
