// The user's files, and the character that the readable ones make. Nothing that was good is lost to
// something bad: the character changes only once the command has read the new one.
import {inputsOf, isAttachment, without} from './files.js';
import {lope, Refusal} from './lope.js';

/** @typedef {import('../command/command.js').Files} Files */
/**
 * What `lope info --json` says, as far as the page uses it.
 * @typedef {{name: string, seconds: number, first: number, last: number, moves: boolean, kept: boolean}} ClipInfo
 * @typedef {{cycles: {name: string, speed: number}[]}} GaitInfo
 * @typedef {{joints: number, triangles: number, meshes: string[], spare_props: string[], textured: boolean,
 *   clips: ClipInfo[], gait?: GaitInfo}} Info
 */
/** @typedef {{name: string, take: string, first: number, last: number}} Cut */
/**
 * @typedef {object} Character
 * @property {string} name
 * @property {Files} files
 * @property {string[]} inputs As the command names them.
 * @property {string[]} cuts The options that cut its takes.
 * @property {Info} info With those cuts.
 * @property {ClipInfo[]} takes Its clips without them.
 * @property {GaitInfo | null} gait What asking for one would give.
 */

export const MANNEQUIN = 'builtin:mannequin';
// Each file that is left out costs another reading of the others.
const MOST_UNREAD = 10;

export class Library {
  /** @type {Files} */
  files = new Map();
  hasMannequin = false;
  /** @type {Cut[]} */
  cuts = [];
  /** @type {Map<string, string>} The inputs that cannot be read, and why. A later file may bring what they lack. */
  unread = new Map();
  /** @type {string[]} What else the user should know about the last change. */
  remarks = [];
  /** @type {Character | null} */
  character = null;

  /** The inputs to list, readable or not. */
  get listed() {
    return [...(this.character?.inputs.includes(MANNEQUIN) ? [MANNEQUIN] : []), ...inputsOf(this.files)];
  }

  /** Reads these files with the others. One that is refused does not replace a good one of its name. */
  async add(/** @type {Files} */ added) {
    const good = new Map([...this.files].filter(([path]) => added.has(path) && !this.unread.has(path)));
    this.files = new Map([...this.files, ...added]);
    await this.read(good);
    const used = this.#opened;
    const strays = [...added.keys()].filter(path => isAttachment(path) && !used.has(path)).map(path => path.split('/').at(-1));
    if (strays.length) this.remarks.push(`No character here uses ${listOf(strays)}. It is kept, in case you add one that does.`);
    else if (added.size && !inputsOf(added).length && ![...added.keys()].some(path => used.has(path))) {
      this.remarks.push(`There is no character in ${listOf([...added.keys()])}. Drop .fbx or .glb files, a .zip of them, or a folder of OBJ frames.`);
    }
  }

  remove(/** @type {string} */ input) {
    this.files = without(this.files, input);
    this.hasMannequin &&= input !== MANNEQUIN;
    return this.read();
  }

  /** @type {Set<string>} */
  #opened = new Set();

  /** @param {Files} good Files to go back to, if their replacements are refused. */
  async read(good = new Map()) {
    this.unread = new Map();
    this.remarks = [];
    this.#opened = new Set();
    for (;;) {
      const readable = inputsOf(this.files).filter(path => !this.unread.has(path));
      try {
        this.character = readable.length ? await this.#describe(readable) : this.hasMannequin ? await this.#describe([MANNEQUIN]) : null;
        this.hasMannequin &&= !readable.length;
        return;
      } catch (error) {
        const refused = error instanceof Refusal && (readable.find(path => path === error.file) ?? readable.at(-1));
        if (!refused || this.unread.size === MOST_UNREAD) throw error;
        this.#leaveOut(refused, error.message, good);
      }
    }
  }

  #leaveOut(/** @type {string} */ path, /** @type {string} */ why, /** @type {Files} */ good) {
    const earlier = good.get(path);
    if (!earlier) return void this.unread.set(path, why);
    this.files = new Map(this.files).set(path, earlier);
    good.delete(path);
    this.remarks.push(`${why}\nThe earlier ${path} is kept.`);
  }

  /** @returns {Promise<Character>} */
  async #describe(/** @type {string[]} */ paths) {
    const {files} = this, inputs = paths.map(path => (path === MANNEQUIN ? path : `in/${path}`));
    const infoWith = async (/** @type {string[]} */ ...words) => {
      const {output, opened} = await lope('Reading', ['info', ...inputs, '--json', ...words], files);
      opened.forEach(path => this.#opened.add(path));
      return /** @type {Info} */ (JSON.parse(output));
    };
    const refusedAsNull = (/** @type {unknown} */ error) => (error instanceof Refusal ? null : Promise.reject(error));
    const whole = await infoWith(), takes = whole.clips;
    const fitting = this.cuts.filter(cut => takes.some(take => take.name === cut.take && take.first <= cut.first && cut.last <= take.last));
    const cuts = fitting.map(({name, take, first, last}) => `--cut=${name}=${take}:${first}-${last}`);
    const cut = cuts.length ? await infoWith(...cuts).catch(refusedAsNull) : null, info = cut ?? whole;
    if (cuts.length && !cut) this.remarks.push('These cuts do not suit this character. Remove them, and cut again.');
    const mayWalk = !info.gait && info.joints && info.clips.some(clip => clip.moves);
    const gait = mayWalk ? (await infoWith('--gait', ...(cut ? cuts : [])).catch(refusedAsNull))?.gait : info.gait;
    // Of Mixamo's downloads, the largest is the one with the skin.
    const [largest] = [...paths].sort((a, b) => (files.get(b)?.length ?? 0) - (files.get(a)?.length ?? 0));
    const name = largest.split(/[/:]/).at(-1)?.replace(/\.[^.]*$/, '') || 'hero';
    return {name, files, inputs, cuts: cut ? cuts : [], info, takes, gait: gait ?? null};
  }
}

/** @param {(string | undefined)[]} names */
function listOf(names) {
  return names.length > 3 ? `${names.slice(0, 3).join(', ')} or ${names.length - 3} more` : names.join(' or ');
}
