# The player inside every .html: the runtime and the viewer, as WebAssembly that imports nothing.
# It is compiled by a call to clang of its own, so it is the same whatever compiles the command.

set(LOPE_PLAYER_DIR "${CMAKE_CURRENT_LIST_DIR}")
# If the driver saw -Oz it would run any wasm-opt that it found, which fails on a stripped module.
set(LOPE_PLAYER_FLAGS --target=wasm32-wasi -std=c11 -Xclang -Oz -DNDEBUG -flto -ffp-contract=off
    -msimd128 -mbulk-memory -mnontrapping-fptoint -nostartfiles -Wl,--no-entry,--strip-all,--compress-relocations)
find_program(LOPE_WASM_CLANG clang NO_CMAKE_FIND_ROOT_PATH DOC "A clang that can target wasm32-wasi")

# Sets RESULT to whether that clang has its linker and its C library.
function(lope_can_build_player result)
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/probe")
  file(WRITE "${probe}.c" "#include <math.h>\n")
  execute_process(COMMAND "${LOPE_WASM_CLANG}" ${LOPE_PLAYER_FLAGS} "${probe}.c" -o "${probe}.wasm"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 works)
  set(${result} ${works} PARENT_SCOPE)
endfunction()

# Joins the page's modules into one script, each after those that it imports, without comments.
function(lope_join_player_script output)
  set(script "")
  foreach(name page module keys pointers gamepad clips player)
    set(source "${LOPE_PLAYER_DIR}/${name}.js")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(READ "${source}" text)
    string(APPEND script "\n${text}")
  endforeach()
  string(REGEX REPLACE "/\\*\\*([^*]|\\*[^/])*\\*/ ?" "" script "${script}")
  string(REGEX REPLACE "\n *(//|import )[^\n]*" "" script "${script}")
  string(REGEX REPLACE "\n[ \n]*(export )?" "\n" script "${script}")
  file(WRITE "${output}.new" "${script}")
  configure_file("${output}.new" "${output}" COPYONLY) # unless it is the same
endfunction()

# Compiles the sources that follow NAME and one more FLAG into TARGET, as a gzipped module.
function(lope_embed_module target name flag)
  set(root "${PROJECT_SOURCE_DIR}")
  file(GLOB headers CONFIGURE_DEPENDS "${root}/runtime/*/*.h" "${root}/src/draw/*.h"
       "${root}/src/raster/*.h")
  string(TOLOWER "${name}.wasm" module)
  set(module "${CMAKE_CURRENT_BINARY_DIR}/${module}")
  add_custom_command(
    OUTPUT "${module}.gz"
    COMMAND "${LOPE_WASM_CLANG}" ${LOPE_PLAYER_FLAGS} -Wl,--stack-first ${flag} -isystem "${LOPE_HEADERS}"
            "-I${root}/runtime/include" "-I${root}/runtime" "-I${root}/src" -x c ${ARGN} -o "${module}"
    COMMAND gzip -9nf "${module}"
    DEPENDS ${ARGN} ${headers}
    VERBATIM)
  lope_embed(${target} ${name} "${module}.gz")
endfunction()

# Compiles the page, its script and its modules into TARGET. Decoding meshes and images is half of
# the player, so a page that has no use for that gets a module without it.
function(lope_embed_player target)
  set(root "${PROJECT_SOURCE_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS "${root}/runtime/*/*.c" "${root}/src/draw/*.c"
       "${root}/src/raster/*.c" "${root}/src/base/portable.c" "${LOPE_PLAYER_DIR}/*.c")
  list(FILTER sources EXCLUDE REGEX "/(font|gauge)\\.c$") # the page does its own lettering
  lope_embed_module(${target} MESH_PLAYER_MODULE -DSTBI_NO_FAILURE_STRINGS ${sources}
                    "${root}/src/base/stb.c")
  list(FILTER sources EXCLUDE REGEX "/runtime/(mesh/[^/]*|format/mesh_section\\.c)$")
  lope_embed_module(${target} PLAYER_MODULE -DLOPE_NO_SURFACE ${sources}
                    "${root}/runtime/format/no_mesh_coder.h")
  lope_embed(${target} PLAYER_PAGE "${LOPE_PLAYER_DIR}/page.html")
  lope_join_player_script("${CMAKE_CURRENT_BINARY_DIR}/player.js")
  add_custom_command(OUTPUT player.js.gz COMMAND gzip -9nfk player.js
                     DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/player.js" VERBATIM)
  lope_embed(${target} PLAYER_SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/player.js.gz")
endfunction()
