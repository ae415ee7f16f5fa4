// The module `lope/three`.
export {BoneBinding} from './binding.js';
export {createModel} from './model.js';
export {ModelWalker} from './walker.js';
