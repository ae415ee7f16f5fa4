# The target `web` makes the converter page in build/web/: the command built again for WebAssembly,
# and a static page around it. It needs the packages in package.json, so it is not built by default.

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
set(modules "${PROJECT_SOURCE_DIR}/node_modules")
add_custom_target(web
  COMMAND ${CMAKE_COMMAND} -E make_directory "${site}"
  COMMAND ${CMAKE_COMMAND} -E copy index.html style.css logo.svg
          "${PROJECT_BINARY_DIR}/wasm/build/lope.wasm"
          "${modules}/draco3dgltf/draco_decoder_gltf.wasm" "${site}"
  COMMAND "${modules}/.bin/esbuild" app.js worker.js --bundle --minify --log-level=warning
          --external:fs --external:path # which Draco asks for only under Node
          "--outdir=${site}"
  COMMAND lope_cli_main make builtin:mannequin --clip run --quiet -o "${site}/hero.gif"
  COMMAND ${CMAKE_COMMAND} -E cat "${PROJECT_SOURCE_DIR}/LICENSE" credits.txt
          "${modules}/@bjorn3/browser_wasi_shim/LICENSE-MIT" "${modules}/fflate/LICENSE"
          "${modules}/meshoptimizer/LICENSE.md"
          "${modules}/typescript/LICENSE.txt" # the Apache licence, of which Draco's package has no copy
          > "${site}/licences.txt"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/converter"
  VERBATIM)
add_dependencies(web lope_wasm)
