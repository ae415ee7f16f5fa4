// A creator's own project, with lope's sprites added to it.
import assert from 'node:assert/strict';
import {MANNEQUIN, file} from '../support/lope.mjs';
import {Stage} from './stage.mjs';
import {makeAll} from './strokes.mjs';

export const FRONT_CAMERA = ['camera', 0, 1, 4, 180, 0, 40];

/** A project whose stage runs, forever: erase all, add each word to "lope", broadcast "lope". */
function host(words) {
  const stack = [
    {opcode: 'pen_clear'},
    ...words.map(word => ({opcode: 'data_addtolist', inputs: {ITEM: [1, [10, `${word}`]]}, fields: {LIST: ['lope', 'l']}})),
    {opcode: 'event_broadcast', inputs: {BROADCAST_INPUT: [1, [11, 'lope', 'm']]}},
  ];
  const blocks = {
    flag: {opcode: 'event_whenflagclicked', next: 'loop', parent: null, topLevel: true, x: 0, y: 0},
    loop: {opcode: 'control_forever', next: null, parent: 'flag', inputs: {SUBSTACK: [2, 's0']}},
  };
  stack.forEach((block, i) => {
    blocks[`s${i}`] = {...block, parent: i ? `s${i - 1}` : 'loop', next: stack[i + 1] ? `s${i + 1}` : null};
  });
  return {blocks, variables: {x: ['speed', 7]}, lists: {l: ['lope', []]}, broadcasts: {m: 'lope'}};
}

// Hosts are saved by a VM that has a made project's backdrop.
const {vm: saver} = await Stage.open(makeAll(MANNEQUIN, '--clip', 'walk').project);
const template = JSON.parse(saver.toJSON());

/** The .sb3 of a host that sends these words. */
export async function hostProject(words) {
  saver.toJSON = () => JSON.stringify({...template, monitors: [], targets: [{...template.targets[0], ...host(words)}]});
  return file('host.sb3', Buffer.from(await (await saver.saveProjectSb3()).arrayBuffer()));
}

/** Starts a host that sends these words, with a sprite or several added to it. */
export const open = async (sprites, words = []) => Stage.start(await hostProject(words), ...[sprites].flat());

/** Sends requests, and gives the frame in which they are done, with their answers. */
export function ask(stage, words, seconds) {
  stage.variable('lope').value.push(...words);
  return {...stage.step(seconds), answers: stage.variable('lope').value.map(Number)};
}

export const assertNear = (got, wanted, within) =>
  assert.ok(wanted.every((value, i) => Math.abs(got[i] - value) <= within), `${got} is not ${wanted}`);
