// lope.exe, from the zip that the target `windows` makes, and the runtime as MinGW compiles it.
// They share a file because Wine is slow to start.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {on, once} from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import {after, before, describe, it} from 'node:test';
import {unzipSync} from 'fflate';
import {CHARACTERS, GOLDEN_HASH, PLAYBACK_HASH, program} from '../release/frozen.mjs';
import {twins} from '../runtime/tools.mjs';
import {MANNEQUIN, STICK, build, folder, lope, make} from '../support/lope.mjs';
import {run, runIn} from '../support/tools.mjs';
import {MINGW, env, needsWine, startWine, stopWine, wine} from './wine.mjs';

const zip = path.join(build, `package/lope-${lope('--version').trim().split(' ')[1]}-windows.zip`);
const namesIn = place => fs.readdirSync(place).sort();
const read = (...steps) => fs.readFileSync(path.join(...steps));

describe('under Wine', needsWine(zip, 'script'), () => {
  let exe, hero, walk;
  before(() => {
    exe = path.join(folder(unzipSync(read(zip))), 'lope.exe');
    hero = read(make('.lope', MANNEQUIN, ...STICK));
    walk = read(make('.glb', MANNEQUIN, '--clip', 'walk', '--no-gait'));
    startWine();
  });
  after(stopWine);

  function succeed(place, ...words) {
    const {status, stdout, stderr} = wine(place, exe, ...words);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  function refuse(place, cause, ...words) {
    const {status, stderr} = wine(place, exe, ...words);
    assert.equal(status, 1, stderr);
    assert.match(stderr, cause);
  }

  it('the zip holds a program that needs only Windows\' own libraries', () => {
    assert.deepEqual(namesIn(path.dirname(exe)), ['README.txt', 'licences.txt', 'lope.exe']);
    assert.deepEqual(run('x86_64-w64-mingw32-objdump', '-p', exe).match(/(?<=DLL Name: )\w+/g).sort(),
      ['ADVAPI32', 'KERNEL32', 'SHELL32', 'msvcrt']);
  });

  it('every output has the native command\'s bytes', () => {
    const outputs = ['a.sb3', 'a.sprite3', 'a.txt', 'a.lope', 'a.h', 'a.png', 'a.html', 'a.glb'];
    const native = folder(), windows = folder();
    for (const words of [outputs.flatMap(name => ['-o', name]), ['--faces', '150', '-o', 'simple.lope']]) {
      runIn(native, path.join(build, 'lope'), 'make', MANNEQUIN, ...words);
      succeed(windows, 'make', MANNEQUIN, ...words);
    }
    assert.deepEqual([...outputs, 'simple.lope'].filter(name => !read(native, name).equals(read(windows, name))), []);
  });

  it('what it prints has them too', () => {
    const place = folder({'ходьба.glb': walk}), words = ['info', 'ходьба.glb', '--json'];
    assert.equal(succeed(place, ...words), runIn(place, path.join(build, 'lope'), ...words));
  });

  it('paths may have backslashes, a drive, any script and any length', () => {
    const deep = Array(6).fill('long'.repeat(12));
    const place = folder({[`${deep.join('/')}/英雄 🦊.lope`]: hero, 'héros/keep': ''});
    succeed(place, 'make', `Z:${place.replaceAll('/', '\\')}\\${deep.join('\\')}\\英雄 🦊.lope`, '-o', 'héros\\knight.h', '-o', 'Z:بطل.lope');
    assert.deepEqual(read(place, 'بطل.lope'), hero);
    assert.match(read(place, 'héros/knight.h').toString(), /unsigned char knight_/);
    refuse(place, /^lope: нет\\a.lope: the folder нет does not exist\n$/, 'make', MANNEQUIN, '-o', 'нет\\a.lope');
  });

  it('wildcards in inputs match in any case, and those in options are left alone', () => {
    const place = folder({'pack1/é2.glb': walk, 'pack1/é10.GLB': walk, 'pack1/é3.glb_old': '', 'pack2/no.glb': '', 'pack': ''});
    assert.equal(succeed(place, 'info', 'p*/é?*.glb', '--json'), succeed(place, 'info', 'pack1/é2.glb', 'pack1/é10.GLB', '--json'));
    refuse(place, /pack2\\no.glb: /, 'info', 'pack?\\?o.*');
    refuse(place, /\*.fbx: no file or folder matches it/, 'info', '*.fbx');
    refuse(place, /p\*/, 'info', MANNEQUIN, '--clip', 'p*');
  });

  it('outputs are replaced whole, or none is', () => {
    const place = folder({'in.lope': hero, 'a.lope': 'old'.repeat(9999), 'b.lope': 'old', 'c.lope': 'old'.repeat(9999)});
    fs.linkSync(path.join(place, 'c.lope'), path.join(place, 'other name'));
    const words = ['make', 'in.lope', '-o', 'a.lope', '-o', 'b.lope', '-o', 'c.lope'], names = namesIn(place);
    // cmd holds b.lope open, to give it to lope as standard input.
    assert.match(wine(place, 'cmd', '/c', `Z:${exe.replaceAll('/', '\\')}`, ...words, '<b.lope').stderr, /b.lope: .*another program has it open/);
    for (const name of ['a|b.lope', 'red: b.lope']) refuse(place, /b.lope: .*no such name/, ...words, '-o', name);
    refuse(place, /is an input too/, ...words, '-o', '.\\IN.lope');
    assert.equal(read(place, 'a.lope').length, 3 * 9999);

    const oldFile = fs.statSync(path.join(place, 'a.lope')).ino;
    succeed(place, ...words);
    assert.notEqual(fs.statSync(path.join(place, 'a.lope')).ino, oldFile, 'it was written in place');
    assert.deepEqual(namesIn(place), names);
    for (const name of names) assert.deepEqual(read(place, name), hero, name);
  });

  it('dropped files become a project and a page beside them, and overwrite nothing', () => {
    const place = folder({'мой/a=b.png': '', 'мой/a=b.lope': hero, 'мой/a=b (2).html': 'mine'}), beside = path.join(place, 'мой');
    for (let i = 0; i < 2; i++) succeed(place, 'мой\\a=b.png', 'мой\\a=b.lope');
    assert.deepEqual(namesIn(beside), [' (2).html', ' (3).html', ' (3).sb3', '.html', '.lope', '.png', '.sb3'].map(end => `a=b${end}`));
    assert.equal(read(beside, 'a=b (2).html').toString(), 'mine');
    assert.ok(unzipSync(read(beside, 'a=b.sb3'))['project.json']);
  });

  it('after a drop, a console of its own stays until Enter is pressed', {timeout: 60000}, async () => {
    const terminal = spawn('script', ['-qec', `wine '${exe}' héros.lope`, '/dev/null'], {cwd: folder({'héros.lope': hero}), env});
    const ended = once(terminal, 'exit');
    let shown = '';
    for await (const [text] of on(terminal.stdout.setEncoding('utf8'), 'data')) {
      if ((shown += text).includes('Enter')) break;
    }
    assert.match(shown, /héros\.sb3/);
    assert.equal(terminal.exitCode, null);
    // Wine loses a key that comes before the program reads.
    const typing = setInterval(() => terminal.stdin.write('\r'), 100).unref();
    terminal.stdin.on('error', () => clearInterval(typing));
    assert.deepEqual(await ended, [0, null]);
    clearInterval(typing);
  });

  it('what it lacks, it names, with what to do instead', () => {
    const place = folder({'a.dae': '<?xml version="1.0"?><COLLADA></COLLADA>'});
    refuse(place, /lope.exe has no window: .*hero.html/, 'play', MANNEQUIN, ...STICK);
    refuse(place, /lope.exe cannot write GIF: make a .png/, 'make', MANNEQUIN, ...STICK, '-o', 'a.gif');
    refuse(place, /a.dae: .*lope.exe reads no Collada.*FBX or glTF/, 'info', 'a.dae');
    assert.deepEqual(namesIn(place), ['a.dae']);
  });

  it('the runtime compiles in a debug build, gives the same bits, and has SIMD', () => {
    const place = folder(), flags = ['-std=c99', '-O0', '-g', '-Wall', '-Wextra', '-Werror', '-I', path.join(build, 'dist')];
    runIn(place, MINGW, ...flags, '-Wconversion', '-c', path.join(build, 'dist/lope.c'));
    runIn(place, MINGW, ...flags, program('golden.c'), 'lope.o', '-o', 'golden.exe');
    assert.deepEqual(wine(place, 'golden.exe', ...CHARACTERS).stdout.trim().split(/\s+/), [PLAYBACK_HASH, GOLDEN_HASH]);
    runIn(place, MINGW, ...flags, ...twins, '-o', 'twins.exe');
    const [name, difference] = wine(place, 'twins.exe').stdout.split(' ');
    assert.equal(name, 'sse2');
    assert.ok(Number(difference) < 1e-4);
  });
});
