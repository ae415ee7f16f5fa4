// Runs Windows programs under Wine, in a prefix that lasts as long as the file of tests.
import {spawnSync} from 'node:child_process';
import {folder} from '../support/lope.mjs';
import {needs} from '../support/tools.mjs';

export const MINGW = 'x86_64-w64-mingw32-gcc';
export const needsWine = (...others) => needs(MINGW, 'wine', 'wineserver', ...others);

/** It has no display, and fetches neither Mono nor Gecko. */
export const env = {
  PATH: process.env.PATH,
  HOME: folder(),
  LC_ALL: 'C.UTF-8',
  WINEPREFIX: folder(),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
};

/** Starts Wine's services apart from any test's pipes, which they would hold open. */
export function startWine() {
  spawnSync('wineserver', ['-p60'], {env, stdio: 'ignore'});
  spawnSync('wine', ['wineboot'], {env, stdio: 'ignore'});
}

/** Ends the programs of this prefix alone. */
export function stopWine() {
  for (const option of ['-k', '-w']) spawnSync('wineserver', [option], {env, stdio: 'ignore'});
}

/** Runs a program in a folder, and gives its `status`, `stdout` and `stderr` whatever happens. */
export const wine = (cwd, ...words) => spawnSync('wine', words, {cwd, env, encoding: 'utf8', maxBuffer: 1 << 26});
