// A list of tick boxes that remembers, by name, what the user has changed.
import {make, part} from './dom.js';

/** @typedef {{name: string, isUsual: boolean, remark?: string}} Tick `isUsual`: it is ticked unless the user says not. */

export class TickList {
  /** @type {Map<string, boolean>} */
  #chosen = new Map();
  #list;

  /** @param {string} id */
  constructor(id) {
    this.#list = part(id);
    this.#list.addEventListener('change', ({target}) => {
      if (target instanceof HTMLInputElement) this.#chosen.set(target.value, target.checked);
    });
  }

  get #boxes() {
    return [...this.#list.querySelectorAll('input')];
  }

  /** The boxes stay if their names do, and so the focus and the scrolling. */
  show(/** @type {Tick[]} */ ticks) {
    if (ticks.map(({name, remark}) => name + (remark ?? '')).join('') !== this.#list.textContent) {
      this.#list.replaceChildren(...ticks.map(({name, remark}) => make('label', {},
        make('input', {type: 'checkbox', value: name}), make('span', {title: name}, name), make('small', {}, remark ?? ''))));
    }
    this.#boxes.forEach((box, i) => (box.checked = this.#chosen.get(box.value) ?? ticks[i].isUsual));
  }

  /** @param {boolean} isTicked */
  names(isTicked) {
    return this.#boxes.filter(box => box.checked === isTicked).map(box => box.value);
  }

  /** Hides those whose names lack a text. */
  search(/** @type {string} */ text) {
    for (const label of this.#list.querySelectorAll('label')) {
      label.hidden = !label.children[1].textContent?.toLowerCase().includes(text.trim().toLowerCase());
    }
  }

  /** Ticks all that the search shows. */
  tickFound() {
    for (const box of this.#boxes) if (!box.parentElement?.hidden) this.#chosen.set(box.value, true);
  }

  untickAll() {
    for (const box of this.#boxes) this.#chosen.set(box.value, false);
  }

  forget() {
    this.#chosen.clear();
  }
}
