// The dialog that cuts a clip from a take, with the two ends on a timeline.
import {element, input, part, select, showText} from './dom.js';
import {lope} from './lope.js';
import {seek, showPage} from './preview.js';

const ENDS = ['first', 'last'];
const dialog = element('cutter', HTMLDialogElement);

/** @type {HTMLIFrameElement | null} */
let frame = null;
let stopper = new AbortController();

/** Moves one end, which cannot pass the other, and shows the pose there. */
function setEnd(/** @type {string} */ end, /** @type {number} */ number) {
  const [first, last] = ENDS.map(id => input(`${id}-handle`)), min = Number(first.min), span = Number(first.max) - min;
  input(`${end}-handle`).valueAsNumber = end === 'first' ? Math.min(number, last.valueAsNumber - 1) : Math.max(number, first.valueAsNumber + 1);
  for (const id of ENDS) {
    input(id).value = input(`${id}-handle`).value;
    part('timeline').style.setProperty(`--${id}`, `${100 * (input(id).valueAsNumber - min) / span}%`);
  }
  if (frame) seek(frame, (input(end).valueAsNumber - min) / span);
}

async function showTake(/** @type {import('./library.js').Character} */ {inputs, files, takes, info}) {
  const take = /** @type {import('./library.js').ClipInfo} */ (takes.find(each => each.name === select('take').value));
  for (const id of ENDS) {
    for (const field of [input(id), input(`${id}-handle`)]) Object.assign(field, {min: take.first, max: take.last});
  }
  input('last-handle').valueAsNumber = take.last;
  frame = null;
  setEnd('first', take.first);
  stopper.abort();
  stopper = new AbortController();
  const words = ['make', ...inputs, `--clip=${take.name}`, '--no-gait', '--error=1%', ...(info.joints ? ['--figure=stick'] : []), '-o=out/take.html'];
  showText('cut-status', 'Getting the take ready…');
  try {
    const {made} = await lope('Packing the take', words, files, stopper.signal);
    for (const {bytes} of made.values()) frame = showPage(part('take-preview'), bytes);
    showText('cut-status', '');
  } catch (error) {
    if (error instanceof Error && error.name !== 'AbortError') showText('cut-status', error.message);
  }
}

export const canCut = (/** @type {import('./library.js').ClipInfo} */ take) => take.moves && take.last - take.first > 1;

/**
 * @param {import('./library.js').Character} character
 * @returns {Promise<import('./library.js').Cut | null>} Null if the user thinks better of it.
 */
export async function askForCut(character) {
  const takes = character.takes.filter(canCut).sort((a, b) => b.seconds - a.seconds);
  select('take').replaceChildren(...takes.map(({name, seconds}) => new Option(`${name} (${seconds.toFixed(1)} s)`, name)));
  select('take').onchange = () => showTake(character);
  for (const id of ENDS) {
    input(`${id}-handle`).oninput = () => setEnd(id, input(`${id}-handle`).valueAsNumber);
    input(id).onchange = () => input(id).validity.valid && setEnd(id, input(id).valueAsNumber);
  }
  input('cut-name').value = dialog.returnValue = '';
  dialog.showModal();
  showTake(character);
  await new Promise(resolve => (dialog.onclose = resolve));
  stopper.abort();
  part('take-preview').replaceChildren();
  const [first, last] = ENDS.map(id => input(id).valueAsNumber);
  return dialog.returnValue === 'cut' ? {name: input('cut-name').value.trim(), take: select('take').value, first, last} : null;
}
