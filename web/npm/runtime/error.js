/** Bad input. Its message is "file: cause". */
export class LopeError extends Error {
  /**
   * @param {string} kind As in the command's JSON report, such as "damaged".
   * @param {string | null} file
   * @param {string} cause
   */
  constructor(kind, file, cause) {
    super(file ? `${file}: ${cause}` : cause);
    this.name = 'LopeError';
    this.kind = kind;
    this.file = file;
    this.cause = cause;
  }
}
