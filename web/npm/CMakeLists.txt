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
file(GLOB sources CONFIGURE_DEPENDS "${runtime}/*/*.c" binding.c)
file(GLOB headers CONFIGURE_DEPENDS "${runtime}/*/*.h")
add_custom_command(OUTPUT runtime.wasm
  COMMAND "${LOPE_WASM_CLANG}" ${LOPE_PLAYER_FLAGS} -Os "-I${runtime}/include" "-I${runtime}" ${sources}
          ${exports} -Wl,--export=__heap_base -o runtime.wasm
  DEPENDS ${sources} ${headers} ${scripts}
  VERBATIM)

add_custom_target(npm
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/build.mjs" ${PROJECT_VERSION} runtime.wasm
          "${PROJECT_BINARY_DIR}/wasm/build/lope.wasm" package "${PROJECT_BINARY_DIR}/package"
  DEPENDS runtime.wasm
  VERBATIM)
add_dependencies(npm lope_wasm)
