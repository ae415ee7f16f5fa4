// The computer's own files and folders, as WASI descriptors. Node's built-in WASI is experimental, and
// cannot list a folder on Windows.
import fs from 'node:fs';
import {Fd, wasi} from '@bjorn3/browser_wasi_shim';

/**
 * Turns an error of the system into WASI's number for it.
 * @template {object} T
 * @param {T} failed The result's fields if it throws.
 * @param {() => Partial<Record<keyof T, unknown>> | void} action
 * @returns {T & {ret: number}}
 */
function attempt(failed, action) {
  try {
    return {...failed, ...action(), ret: wasi.ERRNO_SUCCESS};
  } catch (error) {
    const {code} = /** @type {NodeJS.ErrnoException} */ (error);
    if (!code) throw error;
    return {...failed, ret: /** @type {Record<string, any>} */ (wasi)[`ERRNO_${code.slice(1)}`] ?? wasi.ERRNO_IO};
  }
}

/** @param {fs.BigIntStats} stats */
function typeOf(stats) {
  if (stats.isFile()) return wasi.FILETYPE_REGULAR_FILE;
  if (stats.isDirectory()) return wasi.FILETYPE_DIRECTORY;
  return stats.isSymbolicLink() ? wasi.FILETYPE_SYMBOLIC_LINK : wasi.FILETYPE_UNKNOWN;
}

/** A pipe that another program made non-blocking may be full for a moment. */
function writeWhenReady(/** @type {number} */ descriptor, /** @type {Uint8Array} */ bytes, /** @type {number | null} */ position) {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(descriptor, bytes, done, bytes.length - done, position === null ? null : position + done);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
  return {nwritten: bytes.length};
}

export class HostFile extends Fd {
  #descriptor;
  #position;

  /**
   * @param {number} descriptor
   * @param {number | null} position Null for a stream, which cannot seek.
   * @param {boolean} isTerminal
   */
  constructor(descriptor, position, isTerminal = false) {
    super();
    this.#descriptor = descriptor;
    this.#position = position;
    this.isTerminal = isTerminal;
  }

  fd_close() {
    return attempt({}, () => fs.closeSync(this.#descriptor)).ret;
  }

  fd_fdstat_get() {
    return {ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(this.isTerminal ? wasi.FILETYPE_CHARACTER_DEVICE : wasi.FILETYPE_REGULAR_FILE, 0)};
  }

  fd_filestat_set_size(/** @type {bigint} */ size) {
    return attempt({}, () => fs.ftruncateSync(this.#descriptor, Number(size))).ret;
  }

  fd_read(/** @type {number} */ size) {
    return attempt({data: new Uint8Array(0)}, () => {
      const data = new Uint8Array(size), count = fs.readSync(this.#descriptor, data, 0, size, this.#position);
      if (this.#position !== null) this.#position += count;
      return {data: data.subarray(0, count)};
    });
  }

  fd_write(/** @type {Uint8Array} */ bytes) {
    const result = attempt({nwritten: 0}, () => writeWhenReady(this.#descriptor, bytes, this.#position));
    if (this.#position !== null) this.#position += result.nwritten;
    return result;
  }

  fd_pwrite(/** @type {Uint8Array} */ bytes, /** @type {bigint} */ offset) {
    return attempt({nwritten: 0}, () => writeWhenReady(this.#descriptor, bytes, Number(offset)));
  }

  fd_seek(/** @type {bigint} */ offset, /** @type {number} */ whence) {
    if (this.#position === null) return {ret: wasi.ERRNO_SPIPE, offset: 0n};
    const from = whence === wasi.WHENCE_SET ? 0 : whence === wasi.WHENCE_CUR ? this.#position : fs.fstatSync(this.#descriptor).size;
    this.#position = from + Number(offset);
    return {ret: wasi.ERRNO_SUCCESS, offset: BigInt(this.#position)};
  }
}

class Listing extends Fd {
  constructor(/** @type {string} */ path) {
    super();
    this.names = fs.readdirSync(path);
  }

  fd_readdir_single(/** @type {bigint} */ cookie) {
    const name = this.names[Number(cookie)];
    return {ret: wasi.ERRNO_SUCCESS, dirent: name === undefined ? null : new wasi.Dirent(cookie + 1n, cookie + 1n, name, wasi.FILETYPE_UNKNOWN)};
  }
}

/** Serves the paths that begin with `name`, with `prefix` in its place. */
export class HostFolder extends Fd {
  constructor(/** @type {string} */ name, /** @type {string} */ prefix) {
    super();
    this.name = name;
    this.prefix = prefix;
  }

  fd_prestat_get() {
    return {ret: wasi.ERRNO_SUCCESS, prestat: wasi.Prestat.dir(this.name)};
  }

  fd_fdstat_get() {
    return {ret: wasi.ERRNO_SUCCESS, fdstat: Object.assign(new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0), {fs_rights_inherited: -1n})};
  }

  path_filestat_get(/** @type {number} */ followsLinks, /** @type {string} */ path) {
    return attempt({filestat: null}, () => {
      const stats = (followsLinks ? fs.statSync : fs.lstatSync)(this.prefix + path, {bigint: true});
      return {filestat: Object.assign(new wasi.Filestat(stats.ino, typeOf(stats), stats.size), {dev: stats.dev, nlink: stats.nlink})};
    });
  }

  /** @type {Fd['path_open']} */
  path_open(_, path, flags, rights) {
    return attempt({fd_obj: null}, () => {
      if (flags & wasi.OFLAGS_DIRECTORY) return {fd_obj: new Listing(this.prefix + path)};
      const writes = Number(rights & BigInt(wasi.RIGHTS_FD_WRITE));
      const descriptor = fs.openSync(this.prefix + path, flags & wasi.OFLAGS_EXCL ? 'wx' : flags & wasi.OFLAGS_TRUNC ? 'w' : writes ? 'r+' : 'r');
      return {fd_obj: new HostFile(descriptor, fs.fstatSync(descriptor).isFile() ? 0 : null)};
    });
  }

  path_readlink(/** @type {string} */ path) {
    return attempt({data: null}, () => ({data: fs.readlinkSync(this.prefix + path)}));
  }

  path_unlink_file(/** @type {string} */ path) {
    return attempt({}, () => fs.unlinkSync(this.prefix + path)).ret;
  }

  // The shim renames by an unlink and a link. The first only names the file, so that the second is one step.
  path_unlink(/** @type {string} */ path) {
    return {ret: wasi.ERRNO_SUCCESS, inode_obj: /** @type {any} */ (this.prefix + path)};
  }

  /** WASI knows no permissions, so those of a file that is replaced are respected and kept here. */
  path_link(/** @type {string} */ path, /** @type {any} */ from) {
    return attempt({}, () => {
      const to = this.prefix + path, old = fs.statSync(to, {throwIfNoEntry: false});
      if (from === to) return;
      if (old) fs.accessSync(to, fs.constants.W_OK);
      if (old) fs.chmodSync(from, old.mode);
      fs.renameSync(from, to);
    }).ret;
  }
}
