# The target `web` makes the converter page in build/web/: the command built again for WebAssembly,
# and one file around it. It needs the packages in package.json, so it is not built by default.

include(ExternalProject)
ExternalProject_Add(lope_wasm
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  PREFIX "${PROJECT_BINARY_DIR}/wasm"
  BINARY_DIR "${PROJECT_BINARY_DIR}/wasm/build"
  CMAKE_ARGS --toolchain "${PROJECT_SOURCE_DIR}/cmake/wasm.cmake" -DLOPE_WERROR=${LOPE_WERROR}
  INSTALL_COMMAND ""
  BUILD_ALWAYS ON
  EXCLUDE_FROM_ALL ON)

set(site "${PROJECT_BINARY_DIR}/web")
add_custom_command(OUTPUT hero.gif
  COMMAND lope_cli_main make builtin:mannequin --clip run --quiet -o hero.gif
  DEPENDS lope_cli_main
  VERBATIM)
add_custom_target(web
  COMMAND ${CMAKE_COMMAND} -E make_directory "${site}"
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/converter/build.mjs" "${PROJECT_BINARY_DIR}/wasm/build/lope.wasm"
          hero.gif "${site}/index.html"
  DEPENDS hero.gif
  VERBATIM)
add_dependencies(web lope_wasm)

add_subdirectory(npm)
