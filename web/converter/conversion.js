// All the outputs of one character with one set of choices.
import {lope, Refusal} from './lope.js';

/** @typedef {import('../command/command.js').Made & {notes: import('../command/command.js').Note[]}} Output */

// Only beside a project is a string made fit for Scratch to play.
const SCRATCH = ['.sb3', '.sprite3', '.txt'], ENGINES = ['.lope', '.glb'];
export const EXTENSIONS = ['.html', ...SCRATCH, ...ENGINES];

export class Conversion {
  /** @type {Map<string, Promise<Output>>} By extension. Each rejects with what the user should be told. */
  outputs = new Map();
  #stopper = new AbortController();
  #saves = 0;
  #isWanted = true;

  /**
   * @param {import('./library.js').Character} character
   * @param {import('./choices.js').Options} options
   */
  constructor({inputs, files}, {name, figure, mesh}) {
    this.name = name;
    const run = (/** @type {string[]} */ words, /** @type {string[]} */ extensions) => lope('Packing the character',
      ['make', ...inputs, ...words, ...extensions.map(extension => `-o=out/${name}${extension}`)], files, this.#stopper.signal);
    // One run fits a likeness once for all its outputs. But what Scratch refuses may suit the others.
    const groups = mesh ? [['.html'], SCRATCH] : [['.html'], SCRATCH, ENGINES], together = run(figure, groups.flat());
    const expect = (/** @type {string[]} */ group, /** @type {typeof together} */ outcome) => group.forEach(extension =>
      this.outputs.set(extension, outcome.then(({made, notes}) => ({.../** @type {Output} */ (made.get(name + extension)), notes}))));
    for (const group of groups) expect(group, together.catch(error => (error instanceof Refusal ? run(figure, group) : Promise.reject(error))));
    if (mesh) expect(ENGINES, Promise.allSettled(this.outputs.values()).then(() => run(mesh, ENGINES)));
  }

  /** An output for the user to keep. It is finished even if the choices change meanwhile. */
  async forSaving(/** @type {string} */ extension) {
    this.#saves++;
    try {
      return await /** @type {Promise<Output>} */ (this.outputs.get(extension));
    } finally {
      if (--this.#saves === 0 && !this.#isWanted) this.#stopper.abort();
    }
  }

  abandon() {
    this.#isWanted = false;
    if (!this.#saves) this.#stopper.abort();
  }
}
