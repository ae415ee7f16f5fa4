// A reporter for Node's test runner, which keeps a skipped test from passing for one that ran.
// support.c has the same rule for the C tests.

const SKIPPED = 77; // the exit status that ctest shows as skipped

/** The only reason for a skip that CI accepts: the corpus is no part of the repository. */
export const NO_CORPUS = 'needs the corpus in ../shared/corpus';

export default async function* reportSkips(events) {
  let ran = 0, lackedTool = 0;
  for await (const {type, data} of events) {
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const reason = data.skip ?? data.todo;
    if (!reason) {
      ran++;
    } else if (reason !== NO_CORPUS) {
      lackedTool++;
      yield `did not run: ${data.name} (${reason})\n`;
    }
  }
  if (lackedTool && process.env.CI) process.exitCode = 1;
  else if (lackedTool || !ran) process.exitCode ||= SKIPPED;
}
