// Checks a build of examples/play.c against what `lope dump` prints.
import assert from 'node:assert/strict';
import {dump, make, MANNEQUIN} from '../support/lope.mjs';
import {run} from './tools.mjs';

export const hero = make('.lope', MANNEQUIN, '--gait', '--clip', 'walk', '--clip', 'run', '--figure', 'stick');
const numbers = text => text.match(/-?\d+\.\d+/g).map(Number);

export function assertPlaysWalk(program) {
  const lines = run(program, hero, 'walk', 'leftfoot').trimEnd().split('\n');
  assert.equal(lines.length, 11);
  const [time, x, y, z, top] = numbers(lines[3]);
  const at = [hero, '--clip', 'walk', '--at', time];
  const foot = dump(...at, '--joints')[0].find(joint => joint.name === 'LeftFoot');
  assert.ok(Math.hypot(x - foot.x, y - foot.y, z - foot.z) < 1e-3, lines[3]);
  assert.ok(Math.abs(top - Math.max(...dump(...at, '--vertices')[0].map(vertex => vertex.y))) < 1e-3, lines[3]);
}
