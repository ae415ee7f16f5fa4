// The three ways to get lope into a project, each tried away from the checkout.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {MANNEQUIN, build, folder, root} from '../support/lope.mjs';
import {needs, runIn as run} from '../support/tools.mjs';

// Valid as C and as C++. It walks the character for three seconds.
const GAME = `
#include "hero.h"
#include <lope.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t size;
    lope_character *hero;
    lope_walker walker;
    lope_vec3 ahead = {0, 0, 1};
    if (lope_memory_needed(hero_lope, sizeof hero_lope, &size) != LOPE_OK ||
        lope_load(hero_lope, sizeof hero_lope, malloc(size), size, &hero) != LOPE_OK ||
        !lope_walker_init(&walker, hero))
        return 1;
    lope_walker_steer(&walker, ahead, 3);
    printf("%.1f m/s\\n", walker.speed);
    return 0;
}
`;

/** A new game's folder, with the outputs that this command makes there. */
function newGame(command) {
  const game = folder({'game.c': GAME});
  fs.copyFileSync(path.join(root, 'tests/install/game/CMakeLists.txt'), path.join(game, 'CMakeLists.txt'));
  run(game, command, 'make', MANNEQUIN, '-o', 'hero.h', '-o', 'hero.sb3');
  assert.equal(fs.readFileSync(path.join(game, 'hero.sb3'), 'latin1').slice(0, 2), 'PK');
  return game;
}

const assertWalks = (game, program) => assert.equal(run(game, program), '1.0 m/s\n');

function buildWithCMake(game, setting) {
  run(game, 'cmake', '-B', 'out', setting);
  run(game, 'cmake', '--build', 'out', '--parallel', '4');
  assertWalks(game, 'out/game');
}

function buildWithPkgConfig(game, prefix, ...compiler) {
  const file = run(prefix, 'find', prefix, '-name', 'lope.pc').trim();
  const flags = run(game, 'pkg-config', '--cflags', '--libs', file).trim().split(/\s+/);
  run(game, ...compiler, '-Wall', '-Wextra', '-pedantic', '-Werror', 'game.c', ...flags, '-o', 'game');
  assertWalks(game, './game');
}

test('an installed tree works after it is moved', needs('pkg-config', 'c++'), () => {
  const first = path.join(folder(), 'first'), prefix = path.join(folder(), 'moved');
  run(root, 'cmake', '--install', build, '--prefix', first);
  fs.renameSync(first, prefix);
  const game = newGame(path.join(prefix, 'bin/lope'));
  buildWithPkgConfig(game, prefix, 'cc', '-std=c99');
  buildWithPkgConfig(game, prefix, 'c++', '-xc++');
  buildWithCMake(game, `-DCMAKE_PREFIX_PATH=${prefix}`);
});

test('the .deb depends on what the command links, recommends what it loads, and works', needs('dpkg-shlibdeps', 'file'), () => {
  const out = folder();
  run(out, 'cpack', '--config', path.join(build, 'CPackConfig.cmake'), '-B', out);
  const deb = fs.readdirSync(out).find(name => name.endsWith('.deb'));
  run(out, 'dpkg-deb', '--extract', deb, 'tree');
  const prefix = path.join(out, 'tree/usr'), command = path.join(prefix, 'bin/lope');

  const filesOf = field => (run(out, 'dpkg-deb', '--field', deb, field).match(/\blib[^\s,]+/g) ?? [])
    .flatMap(name => run(out, 'dpkg-query', '--listfiles', name).split('\n')).map(name => path.basename(name));
  const provided = filesOf('Depends'), recommended = filesOf('Recommends');
  const linked = [...run(out, 'objdump', '-p', command).matchAll(/NEEDED\s+(\S+)/g)].map(match => match[1]);
  assert.ok(linked.length > 0);
  assert.deepEqual(linked.filter(library => !provided.includes(library)), []);
  const named = fs.readFileSync(command, 'latin1').match(/lib[\w.-]+\.so\.\w+/g);
  assert.deepEqual(named.filter(library => !provided.includes(library) && !recommended.includes(library)), []);
  buildWithPkgConfig(newGame(command), prefix, 'cc');
});

test('FetchContent builds the runtime and nothing else, and shows a game only the public headers', needs('git'), () => {
  const repository = folder();
  for (const name of ['CMakeLists.txt', 'cmake', 'runtime', 'src'])
    fs.cpSync(path.join(root, name), path.join(repository, name), {recursive: true});
  run(repository, 'git', 'init', '--initial-branch', 'main');
  run(repository, 'git', 'add', '.');
  run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'lope');

  const game = newGame(path.join(build, 'lope'));
  buildWithCMake(game, `-DLOPE_URL=${pathToFileURL(repository)}`);
  assert.doesNotMatch(fs.readFileSync(path.join(game, 'out/CMakeCache.txt'), 'utf8'), /cglm|assimp|SDL2|CXX_COMPILER|CPACK_GENERATOR/i);
  assert.equal(run(game, 'find', 'out', '-name', '*.a').trim(), 'out/_deps/lope-build/runtime/liblope.a');
  const includePath = fs.readFileSync(path.join(game, 'out/include_path.txt'), 'utf8').split(';');
  const visible = includePath.flatMap(each => fs.readdirSync(each));
  assert.deepEqual(visible, fs.readdirSync(path.join(root, 'runtime/include')));
  assert.deepEqual(visible.filter(name => !/^lope(_\w+)?\.h$/.test(name)), []);
});
