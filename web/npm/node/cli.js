#!/usr/bin/env node
// The command `lope`.
import {isatty} from 'node:tty';
import {HostFile} from './host_files.js';
import {run} from './run.js';

process.exitCode = await run(process.argv.slice(2), [0, 1, 2].map(descriptor => new HostFile(descriptor, null, isatty(descriptor))));
