// Stored gaits and strings put every joint where release 1 did, in the same columns.
import assert from 'node:assert/strict';
import test from 'node:test';
import {lope} from '../support/lope.mjs';
import {assertAlike, frozen, frozenText} from './frozen.mjs';

// Metres. The frozen numbers are rounded to a tenth of a millimetre. Foot locking may improve, so
// a gait that locks its feet is held less tightly than the key poses and their blending are.
const EXACT = 0.0002, LOCKED = 0.02;

const rows = text => text.trimEnd().split('\n').map(line => line.split(','));

// Each "# " line of dumps.txt holds the words of a `lope dump`, and what it printed follows.
for (const dump of frozenText('dumps.txt').split(/^# /m).slice(1)) {
  const [[call], ...wanted] = rows(dump);
  const [name, ...words] = call.split(' ');
  const locksFeet = words.includes('--speed') && name !== 'unlocked.txt';
  test(`dump ${call}`, () => {
    const printed = rows(lope('dump', frozen(name), ...words));
    assert.equal(printed.length, wanted.length);
    wanted.forEach((row, i) => assertAlike(printed[i].slice(0, row.length), row, locksFeet ? LOCKED : EXACT));
  });
}
