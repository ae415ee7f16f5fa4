// Which of the optional libraries the command was built with.
import fs from 'node:fs';
import path from 'node:path';
import {build} from '../support/lope.mjs';

const cache = fs.readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8');

/** Options for a test that needs LOPE_WITH_`name`: without it, the test is skipped. */
export const builtWith = name => ({skip: !new RegExp(`^LOPE_WITH_${name}:BOOL=(ON|1|TRUE)$`, 'm').test(cache) && `needs LOPE_WITH_${name}`});
