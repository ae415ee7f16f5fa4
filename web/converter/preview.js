// A character's own page, in a sandboxed frame.
import {make} from './dom.js';

// This runs in the frame. A drag that enters there never reaches the converter, so it is passed on.
function relay() {
  addEventListener('dragover', event => {
    event.preventDefault();
    parent.postMessage({dragged: true}, '*');
  });
  addEventListener('drop', event => {
    event.preventDefault();
    parent.postMessage({dropped: [...event.dataTransfer?.files ?? []]}, '*');
  });
  addEventListener('message', ({data}) => {
    const timeline = /** @type {HTMLInputElement} */ (document.getElementById('time'));
    timeline.valueAsNumber = Math.round(data.share * Number(timeline.max));
    timeline.dispatchEvent(new Event('input'));
  });
}

/**
 * A new frame each time, because changing an old one would add to the browser's history. The last one
 * shows through until it has appeared.
 * @param {HTMLElement} holder
 * @param {Uint8Array} page
 */
export function showPage(holder, page) {
  const srcdoc = `${new TextDecoder().decode(page)}<script>(${relay})()</${'script'}>`;
  const frame = make('iframe', {title: 'Your character', srcdoc, allow: 'gamepad'});
  frame.sandbox.add('allow-scripts');
  frame.onanimationend = () => {
    while (frame.previousSibling) frame.previousSibling.remove();
  };
  holder.append(frame);
  return frame;
}

/** Pauses the frame's clip at a share of its length. */
export function seek(/** @type {HTMLIFrameElement} */ frame, /** @type {number} */ share) {
  frame.contentWindow?.postMessage({share}, '*');
}

/**
 * @param {() => void} dragged
 * @param {(files: File[]) => void} dropped
 */
export function listenToFrames(dragged, dropped) {
  addEventListener('message', ({source, data}) => {
    if (![...document.querySelectorAll('iframe')].some(frame => frame.contentWindow === source)) return;
    if (data.dropped) dropped(data.dropped);
    else dragged();
  });
}
