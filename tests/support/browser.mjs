// Starts the Chromium that is on the PATH, or the one that $CHROMIUM names.
import fs from 'node:fs';
import path from 'node:path';
import {chromium} from 'playwright-core';

export function launchBrowser(...flags) {
  const candidates = process.env.PATH.split(path.delimiter)
    .flatMap(folder => ['chromium', 'chromium-browser', 'google-chrome'].map(name => path.join(folder, name)));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? candidates.find(fs.existsSync),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', ...flags],
  });
}
