# The target `npm` packs the npm package into build/package/.

include(../player/player.cmake)

# The runtime's module exports the functions that the JavaScript calls, and holds no others.
file(GLOB scripts CONFIGURE_DEPENDS runtime/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(exports "")
foreach(script IN LISTS scripts)
  file(READ "${script}" text)
  string(REGEX MATCHALL "c\\.lope_[a-z_]+" calls "${text}")
  list(TRANSFORM calls REPLACE "^c\\." "-Wl,--export=")
  list(APPEND exports ${calls})
endforeach()

set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB runtime_files CONFIGURE_DEPENDS "${runtime}/*/*.[ch]" *.[ch])
function(lope_add_npm_module module sources)
  add_custom_command(OUTPUT ${module}
    COMMAND "${LOPE_WASM_CLANG}" ${LOPE_PLAYER_FLAGS} "-I${runtime}/include" "-I${runtime}" ${sources}
            ${ARGN} -o ${module}
    DEPENDS ${sources} ${runtime_files} ${scripts}
    VERBATIM)
endfunction()

# The two modules share one memory. The decoder's stack and constants lie below the runtime's.
file(GLOB sources CONFIGURE_DEPENDS "${runtime}/*/*.c")
lope_add_npm_module(mesh_decoder.wasm "${sources}" -Wl,--stack-first,--import-memory,--export=lopei_read_mesh)
list(FILTER sources EXCLUDE REGEX "/runtime/(mesh/[^/]*|format/mesh_section\\.c)$")

function(lope_join_unit unit sources)
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN sources "" text)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${text}")
endfunction()

# -Oz passes every vector through memory, which doubles the cost of the legs' arithmetic. So that
# alone is compiled with -Os, for 4 kB more.
set(legs "/walker/(feet|foot_roll|hip_height|leg_ik|swing)\\.c$")
set(hot_sources ${sources})
list(FILTER hot_sources INCLUDE REGEX "${legs}")
list(FILTER sources EXCLUDE REGEX "${legs}")
lope_join_unit(hot.c "${hot_sources};${CMAKE_CURRENT_SOURCE_DIR}/retarget.c")
lope_join_unit(cold.c "${sources};${CMAKE_CURRENT_SOURCE_DIR}/binding.c")
lope_add_npm_module(hot.o hot.c -c -Xclang -Os -Wno-unused-command-line-argument)
lope_add_npm_module(runtime.wasm "cold.c;hot.o" ${exports} -Wl,--global-base=131072,--export=__heap_base)

add_custom_target(npm
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/build.mjs" ${PROJECT_VERSION}
          "${PROJECT_BINARY_DIR}/wasm/build/lope.wasm" "${PROJECT_BINARY_DIR}/package"
  DEPENDS runtime.wasm mesh_decoder.wasm
  VERBATIM)
add_dependencies(npm lope_wasm)
