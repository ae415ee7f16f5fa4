// The download buttons, each with its own size and error, and what to do with what was saved.
import {make, part, showText} from './dom.js';

/** @typedef {import('./conversion.js').Conversion} Conversion */

const NOTE_SECONDS = 12;
/** @type {Record<string, string>} */
const NEXT_STEPS = {
  '.sb3': 'In Scratch, choose File › Load from your computer.',
  '.sprite3': 'In Scratch, choose Upload Sprite. A comment in the sprite says how to use it.',
};

export const buttons = [...part('downloads').querySelectorAll('button')];

/**
 * @param {string} extension
 * @param {import('./conversion.js').Output | Error | null} result Null while it is not known.
 */
export function showResult(extension, result) {
  const button = /** @type {HTMLButtonElement} */ (buttons.find(each => each.value === extension));
  const size = /** @type {HTMLElement} */ (button.querySelector('output'));
  button.disabled = result instanceof Error;
  button.title = result instanceof Error ? result.message : '';
  if (!result || result instanceof Error) return void (size.textContent = result ? 'cannot be made' : '…');
  const error = result.error ? `\nwithin ${Number((1000 * result.error).toPrecision(2))} mm` : '';
  size.textContent = `${result.bytes.length.toLocaleString('en')} bytes${error}`;
}

let noteTimer = 0;
function announce(/** @type {string} */ text) {
  showText('done', text);
  clearTimeout(noteTimer);
  noteTimer = window.setTimeout(() => showText('done', ''), 1000 * NOTE_SECONDS);
}

/** A sprite plays only strings of its own kind. */
const stringAdvice = (/** @type {string} */ how, /** @type {boolean} */ isDelta) =>
  `In a Scratch sprite that was saved ${isDelta ? 'with' : 'without'} “Delta string”, show the list “character” and ${how}.`;

/**
 * @param {Conversion} conversion
 * @param {string} extension The string is copied, if it can be.
 * @param {boolean} isDelta
 */
export async function save(conversion, extension, isDelta) {
  const name = conversion.name + extension;
  announce(`Making ${name}…`);
  const {bytes} = await conversion.forSaving(extension).catch(error => (showText('done', ''), Promise.reject(error)));
  // There is no clipboard on plain http, or without permission.
  if (extension === '.txt' && await navigator.clipboard?.writeText(new TextDecoder().decode(bytes)).then(() => true, () => false)) {
    return announce(`Copied the string. ${stringAdvice('paste it over the item', isDelta)}`);
  }
  const href = URL.createObjectURL(new Blob([bytes.slice()], {type: 'application/octet-stream'}));
  make('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  announce(`Saved ${name}. ${extension === '.txt' ? stringAdvice('import it by a right-click', isDelta) : NEXT_STEPS[extension] ?? ''}`);
}
