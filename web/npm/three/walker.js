import {Walker} from '../runtime/index.js';
import {BoneBinding} from './binding.js';

const placement = new Float64Array(7);

/** A walker that poses and places a three.js model. Its world is the space of the model's parent. */
export class ModelWalker extends Walker {
  #binding;

  /**
   * It starts where the model stands, and takes its scale from it.
   * @param {import('../runtime/index.js').Character} character
   * @param {import('three').Object3D} model As a loader or `createModel` gave it, or a SkeletonUtils.clone of that.
   */
  constructor(character, model) {
    super(character);
    this.model = model;
    this.#binding = new BoneBinding(character, model);
    this.scale = this.#binding.scale * (model.scale.y || 1);
    this.idleMotion = 1;
    this.place(model.position, model.rotation.clone().reorder('YXZ').y);
    this.show();
  }

  /** Moves it, and shows the result. */
  update(/** @type {import('../runtime/index.js').Controls} */ controls, /** @type {number} */ seconds) {
    const scale = this.#binding.scale * this.model.scale.y;
    if (scale !== this.scale && scale > 0) this.scale = scale;
    this.move(controls, seconds);
    this.show();
  }

  /** Puts the model where the walker is, in this pose: call it yourself to bend `updatePose()` first. */
  show(pose = this.updatePose()) {
    this.#binding.show(pose);
    this.readPlacement(placement);
    this.model.position.fromArray(placement);
    this.model.quaternion.fromArray(placement, 3);
  }

  /** Gives the model's bones back. */
  dispose() {
    this.#binding.dispose();
  }
}
