// The converter page: takes the user's files in turn, and converts again whenever something changes.
import {forgetChoices, isDelta, listenToChoices, offerChoices, readChoices} from './choices.js';
import {Conversion, EXTENSIONS} from './conversion.js';
import {askForCut, canCut} from './cutter.js';
import {chip, input, part, showText} from './dom.js';
import {buttons, save, showResult} from './downloads.js';
import {droppedFiles, pickedFiles, readFiles} from './files.js';
import {Library} from './library.js';
import {Breakdown} from './lope.js';
import {listenToFrames, showPage} from './preview.js';

let library = new Library();
/** @type {Conversion | null} */
let conversion = null;
/** @type {Promise<unknown>} The last change to the library. Each waits for the one before. */
let changing = Promise.resolve();

/** @param {unknown} error Null takes the message away. */
function showError(error) {
  if (error instanceof Error && error.name === 'AbortError') return;
  part('error').hidden = !error;
  part('error-text').textContent = error instanceof Error ? error.message : String(error ?? '');
  part('retry').hidden = !(error instanceof Breakdown);
}

function showLibrary() {
  const {character, listed, unread, remarks, cuts} = library;
  document.body.classList.toggle('ready', character !== null);
  part('files').hidden = !listed.length && !library.files.size;
  part('inputs').replaceChildren(...listed.map(path =>
    chip(path.split(/[/:]/).at(-1) ?? path, () => change(() => library.remove(path)), unread.has(path))));
  part('cuts').replaceChildren(...cuts.map(cut => chip(`${cut.name}: ${cut.first} to ${cut.last}`, () => setCuts(cuts.filter(other => other !== cut)))));
  part('cut').hidden = !character?.takes.some(canCut);
  showText('unread', [...unread.values(), ...remarks].join('\n'));
  if (!character) part('preview').replaceChildren();
}

/** Shows each output as it comes, unless the choices have changed by then. */
function follow(/** @type {Conversion} */ followed) {
  const report = new Set();
  for (const [extension, output] of followed.outputs) {
    output.then(result => {
      if (followed !== conversion) return;
      showResult(extension, result);
      for (const {file, text} of result.notes) report.add(file ? `${file.split('/').at(-1)}: ${text}` : text);
      part('report').textContent = [...report].join('\n');
      if (extension !== '.html') return;
      // It takes the keys, unless the user is busy with the panel.
      const frame = showPage(part('preview'), result.bytes);
      frame.onload = () => document.activeElement?.closest('#panel, dialog') || frame.focus({preventScroll: true});
    }, error => {
      if (followed !== conversion) return;
      showResult(extension, error);
      if (part('error').hidden) showError(error);
    });
  }
}

function convert() {
  conversion?.abandon();
  conversion = null;
  showError(null);
  part('report').textContent = '';
  if (!library.character) return;
  try {
    offerChoices(library.character);
    conversion = new Conversion(library.character, readChoices(library.character));
    EXTENSIONS.forEach(extension => showResult(extension, null));
    follow(conversion);
  } catch (error) {
    EXTENSIONS.forEach(extension => showResult(extension, /** @type {Error} */ (error)));
    showError(error);
  }
}

/** @param {() => unknown} action Changes the library. If it fails, the last character stays. */
function change(action) {
  changing = changing.then(async () => {
    showError(null);
    try {
      await action();
      convert();
    } catch (error) {
      showError(error);
    }
    showLibrary();
  });
}

/** @param {Promise<[string, File][]> | [string, File][]} chosen */
function add(chosen) {
  document.body.classList.remove('dragging');
  change(async () => {
    const {files, refusals} = await readFiles(await chosen);
    await library.add(files);
    library.remarks.push(...refusals);
  });
}

function setCuts(/** @type {import('./library.js').Cut[]} */ cuts) {
  change(() => ((library.cuts = cuts), library.read()));
}

for (const picker of [input('pick-files'), input('pick-folder')]) {
  picker.onchange = () => {
    if (picker.files?.length) add(pickedFiles(picker.files));
    picker.value = '';
  };
}
part('choose').onclick = part('add').onclick = () => input('pick-files').click();
part('choose-folder').onclick = () => input('pick-folder').click();
part('mannequin').onclick = () => change(() => ((library.hasMannequin = true), library.read()));
part('retry').onclick = () => change(() => library.read());
part('clear').onclick = () => change(() => {
  library = new Library();
  forgetChoices();
  showLibrary();
  part('choose').focus({preventScroll: true});
});
part('cut').onclick = async () => {
  const cut = library.character && await askForCut(library.character);
  if (cut) setCuts([...library.cuts.filter(other => other.name !== cut.name), cut]);
};
listenToChoices(convert);
for (const button of buttons) button.onclick = () => conversion && save(conversion, button.value, isDelta()).catch(showError);

listenToFrames(() => document.body.classList.add('dragging'), files => add(pickedFiles(files)));
document.ondragover = event => {
  event.preventDefault();
  document.body.classList.add('dragging');
};
document.ondragleave = event => event.relatedTarget || document.body.classList.remove('dragging');
document.ondrop = event => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer?.files.length) add(droppedFiles(event.dataTransfer));
};
