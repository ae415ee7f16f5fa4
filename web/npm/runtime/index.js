// The module `lope`: the runtime, for browsers, Node and bundlers.
export {Character, load} from './character.js';
export {LopeError} from './error.js';
export {FACE_AS_GAIT, HOLD, IN_PLACE, LOOP, Pose} from './pose.js';
export {Walker} from './walker.js';

/** @typedef {import('./character.js').Clip} Clip */
/** @typedef {import('./walker.js').Controls} Controls */
/** @typedef {import('./walker.js').PlayOptions} PlayOptions */
/** @typedef {import('./heap.js').Vector} Vector */
