// Starts the browsers that are on the PATH, or the Chromium that $CHROMIUM names.
import fs from 'node:fs';
import path from 'node:path';
import {chromium, firefox} from 'playwright-core';

const findProgram = (...names) =>
  process.env.PATH.split(path.delimiter).flatMap(folder => names.map(name => path.join(folder, name))).find(fs.existsSync);

export function launchBrowser(...flags) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome'),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', ...flags],
  });
}

/** This channel drives an ordinary Firefox, by WebDriver BiDi. */
export const launchFirefox = () => firefox.launch({channel: 'moz-firefox', executablePath: findProgram('firefox-esr')});
