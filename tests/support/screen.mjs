// Runs a program on an X server of the test's own, with real key presses.
import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {folder} from './lope.mjs';
import {needs} from './tools.mjs';

export const needsX = needs('Xvfb', 'xdotool');
/** The environment without a display. */
export const bare = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/DISPLAY|^SDL_/.test(name)));

export async function until(what, condition) {
  for (const end = Date.now() + 60_000; !condition(); await sleep(50)) assert.ok(Date.now() < end, `never: ${what}`);
}

/** Starts a `child` on a new screen. `send` takes xdotool's words, and `rows` gives pixels as 0xRRGGBB under a spare byte. */
export async function onScreen(t, [width, height], program, ...words) {
  const screen = folder();
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', `${width}x${height}x24`, '-fbdir', screen, '-nolisten', 'tcp', '-noreset']);
  const [number] = await once(server.stdout, 'data');
  // Software drawing needs no GPU driver. What X's own libraries keep until exit is not our leak.
  const env = {...bare, DISPLAY: `:${parseInt(number)}`, SDL_RENDER_DRIVER: 'software', SDL_FRAMEBUFFER_ACCELERATION: '0', ASAN_OPTIONS: 'detect_leaks=0'};
  const child = spawn(program, words, {env, stdio: ['ignore', 'pipe', 'inherit']});
  const exit = once(child, 'exit');
  t.after(() => [child, server].forEach(started => started.kill()));

  const send = (...what) => execFileSync('xdotool', what.map(String), {env});
  const rows = (top, bottom) => {
    const dump = fs.readFileSync(path.join(screen, 'Xvfb_screen0')), start = dump.length - width * height * 4;
    return new Uint32Array(new Uint8Array(dump.subarray(start + top * width * 4, start + bottom * width * 4)).buffer);
  };
  return {child, exit, send, rows};
}
