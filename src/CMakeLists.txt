# The compiler, as a stack of libraries. Each layer may use only those before it.
set(layers base scene read rigging figure gait pack draw raster scratch write compile cli)

# Debian's header-only libraries, gathered in a folder of their own so that the WebAssembly build
# can use them without seeing the rest of the host's headers.
set(LOPE_HEADERS "${PROJECT_BINARY_DIR}/headers")
file(MAKE_DIRECTORY "${LOPE_HEADERS}")
function(lope_use_header header package)
  string(MAKE_C_IDENTIFIER "LOPE_${header}" found)
  find_path(${found} ${header} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${found})
    message(FATAL_ERROR "${header} is missing: install ${package}")
  endif()
  string(REGEX REPLACE "/.*" "" top "${header}")
  file(CREATE_LINK "${${found}}/${top}" "${LOPE_HEADERS}/${top}" SYMBOLIC)
endfunction()
lope_use_header(cglm/struct.h libcglm-dev)
lope_use_header(stb/stb_image.h libstb-dev)
lope_use_header(jsmn.h libjsmn-dev)
include("${PROJECT_SOURCE_DIR}/cmake/versions.cmake")
lope_require_header_versions("${LOPE_HEADERS}")

# Makes the calling folder's C files the library lope_<folder>, on top of the layer before it.
macro(lope_layer)
  file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
  list(FILTER sources EXCLUDE REGEX "/(main|system_[a-z]+)\\.c$")
  add_library(lope_${layer} STATIC ${sources})
  target_link_libraries(lope_${layer} PUBLIC ${below})
endmacro()

set(below lope)
foreach(layer IN LISTS layers)
  file(GLOB any CONFIGURE_DEPENDS ${layer}/*.c ${layer}/*/*.c)
  if(any)
    add_subdirectory(${layer})
    set(below lope_${layer})
  endif()
endforeach()
add_library(lope_compiler ALIAS ${below})
