// Starts the browsers that are on the PATH, or the Chromium that $CHROMIUM names.
import {chromium} from 'playwright-core';
import {findProgram} from './tools.mjs';

export function launchBrowser(...flags) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome'),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', ...flags],
  });
}

/** By Puppeteer, as Playwright needs a newer Firefox than Debian's. */
export async function launchFirefox(downloads) {
  const {launch} = await import('puppeteer-core');
  return launch({
    browser: 'firefox', executablePath: findProgram('firefox-esr'),
    extraPrefsFirefox: {'browser.download.folderList': 2, 'browser.download.dir': downloads},
  });
}
