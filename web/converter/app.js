// The converter page: keeps the user's files, and runs the command whenever something changes.
import {droppedFiles, inputsOf, pickedFiles, readFiles, without} from './files.js';
import {lope, program, Refusal} from './lope.js';
import * as view from './view.js';

const MANNEQUIN = 'builtin:mannequin';
// Outputs that come from one run, which fits a likeness once for them all. Only beside a project is
// a string made fit for Scratch to play.
const TOGETHER = [['.html', '.lope'], ['.sb3', '.sprite3', '.txt']];
// Each file that is left out costs another reading of the others.
const MOST_UNREAD = 10;
/** @type {Record<string, string>} */
const NEXT_STEPS = {
  '.sb3': 'In Scratch, choose File › Load from your computer.',
  '.sprite3': 'In Scratch, choose Upload Sprite. A comment in the sprite says how to use it.',
  '.txt': 'In Scratch, show the list “character”, right-click it and choose import.',
};

/** @type {import('./command.js').Files} */
let files = new Map();
/** @type {string[]} */
let inputs = [];
/** @type {Map<string, Promise<import('./command.js').Outcome>>} What the present choices gave, by extension. */
const made = new Map();
let current = new AbortController();
let running = 0;

const inputWords = () => inputs.map(path => (path === MANNEQUIN ? path : `in/${path}`));
const outputName = () => (inputs[0].split(/[/:]/).at(-1) ?? '').replace(/\.[^.]*$/, '') || 'hero';

/**
 * @param {string} doing What to tell the user meanwhile.
 * @param {string[]} words
 */
async function run(doing, words) {
  running++;
  view.showWork(doing);
  try {
    return await lope(words, files, (job, percent) => view.showWork(job[0].toUpperCase() + job.slice(1), percent), current.signal);
  } finally {
    if (--running === 0) view.showWork('');
  }
}

/**
 * @param {string[]} extensions
 * @param {string} doing
 */
function make(extensions, doing) {
  const outcome = run(doing, ['make', ...inputWords(), ...view.readChoices(),
    ...extensions.map(extension => `-o=out/${outputName()}${extension}`)]);
  for (const extension of extensions) made.set(extension, outcome);
  return outcome;
}

/**
 * Makes one kind of output, once for each set of choices.
 * @param {string} extension
 * @param {string} doing
 */
async function output(extension, doing) {
  const together = TOGETHER.find(group => group.includes(extension)) ?? [extension];
  const {made: written, notes} = await (made.get(extension) ?? make(together, doing));
  return {bytes: new Uint8Array(), error: 0, ...written.get(outputName() + extension), notes};
}

/** Stops what is running: its result is no longer wanted. */
function startOver() {
  current.abort();
  current = new AbortController();
  made.clear();
  view.showError('');
  view.announce('');
  view.showBytes('file');
  view.showBytes('string');
  view.showReport([]);
}

async function convert() {
  startOver();
  await make(TOGETHER.flat(), 'Packing the character').catch(error => {
    if (!(error instanceof Refusal)) throw error;
    made.clear(); // what Scratch cannot take may still suit the others
  });
  view.showPreview(new TextDecoder().decode((await output('.html', 'Packing the character')).bytes));
  const file = await output('.lope', 'Packing the character');
  view.showBytes('file', file.bytes.length);
  view.showReport([file]);
  const string = await output('.txt', 'Packing the string');
  view.showBytes('string', string.bytes.length);
  view.showReport([file, string]);
}

/**
 * Reads the inputs, leaving out those that the command refuses. They stay among the files, since
 * the next drop may bring what they lack.
 * @returns {Promise<import('./view.js').Info | null>} Null if none is left.
 */
async function read() {
  const all = inputs;
  /** @type {Map<string, string>} */
  const unread = new Map();
  for (;;) {
    view.showInputs(all, unread, path => attempt(() => open(without(files, path))));
    if (!inputs.length) return null;
    try {
      return JSON.parse((await run('Reading', ['info', ...inputWords(), '--json'])).output);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const refused = inputs.find(path => path === error.file);
      if (!refused || unread.size === MOST_UNREAD) throw error;
      unread.set(refused, error.message);
      inputs = inputs.filter(path => path !== refused);
    }
  }
}

/**
 * @param {import('./command.js').Files} newFiles
 * @param {string[]} newInputs
 */
async function open(newFiles, newInputs = inputsOf(newFiles)) {
  startOver();
  inputs = newInputs;
  files = inputs.length ? newFiles : new Map();
  view.showCharacter(null);
  const info = await read();
  if (!info) {
    view.resetChoices();
    return view.part('choose').focus({preventScroll: true});
  }
  view.showCharacter(info);
  await convert();
}

/** @param {[string, File][]} chosen */
async function add(chosen) {
  const all = new Map([...files, ...await readFiles(chosen)]);
  if (!inputsOf(all).length) {
    throw new Error('There is no character in that. Drop .fbx or .glb files, a .zip of them, or a folder of OBJ frames.');
  }
  await open(all);
}

/** @param {string} extension */
async function save(extension) {
  const {bytes} = await output(extension, `Making the ${extension}`);
  view.download(outputName() + extension, bytes);
  view.announce(`Saved ${outputName()}${extension}, ${bytes.length.toLocaleString('en')} bytes. ${NEXT_STEPS[extension] ?? ''}`);
}

async function copyString() {
  const {bytes} = await output('.txt', 'Packing the string');
  try {
    await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
    view.announce('Copied the string. In Scratch, paste it over the item in the list “character”.');
  } catch {
    await save('.txt'); // there is no clipboard on plain http, or without permission
  }
}

/**
 * Does something for the user, and tells them if it fails.
 * @param {() => Promise<unknown>} action
 */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name !== 'AbortError') view.showError(error.message);
  }
}

for (const kind of ['files', 'folder']) {
  const picker = view.input(`pick-${kind}`);
  picker.onchange = () => {
    const chosen = picker.files ? pickedFiles(picker.files) : [];
    picker.value = '';
    if (chosen.length) attempt(() => add(chosen));
  };
}
view.part('choose').onclick = view.part('add').onclick = () => view.input('pick-files').click();
view.part('choose-folder').onclick = () => view.input('pick-folder').click();
view.part('mannequin').onclick = () => attempt(() => open(new Map(), [MANNEQUIN]));
view.part('clear').onclick = () => attempt(() => open(new Map()));
view.part('choices').onchange = () => attempt(convert);
view.part('choices').onsubmit = event => event.preventDefault();
view.input('error-slider').oninput = view.readChoices;
view.part('copy').onclick = () => attempt(copyString);
for (const button of view.part('downloads').querySelectorAll('button')) {
  if (button.value) button.onclick = () => attempt(() => save(button.value));
}

document.ondragover = event => {
  event.preventDefault();
  document.body.classList.add('dragging');
};
document.ondragleave = event => event.relatedTarget || document.body.classList.remove('dragging');
document.ondrop = event => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  const transfer = event.dataTransfer;
  if (transfer?.files.length) attempt(async () => add(await droppedFiles(transfer)));
};

attempt(program);
