// Runs one command at a time, away from the page, so that the page stays alive while it works.
import {runCommand} from '../command/command.js';

/** @param {MessageEvent<{program: import('../command/program.js').Program, words: string[], files: import('../command/command.js').Files}>} event */
self.onmessage = async ({data: {program, words, files}}) => {
  try {
    const outcome = await runCommand(program, words, files, (job, percent) => postMessage({job, percent}));
    postMessage({outcome});
  } catch (error) {
    postMessage({crash: String(error)});
  }
};
