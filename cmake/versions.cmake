# Says at configure time that a library is too old, rather than leave that to the compiler.

# lope_header_version(RESULT HEADER PATTERN): what the first group of PATTERN matches in HEADER.
function(lope_header_version result header pattern)
  file(STRINGS "${header}" line REGEX "${pattern}" LIMIT_COUNT 1)
  string(REGEX MATCH "${pattern}" line "${line}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# lope_require_version(NAME FOUND OLDEST [OPTION]): stops, naming the OPTION that does without it.
function(lope_require_version name found oldest)
  if(NOT found VERSION_GREATER_EQUAL oldest)
    list(TRANSFORM ARGN REPLACE ".+" ", or configure with -D\\0=OFF")
    message(FATAL_ERROR "lope needs ${name} ${oldest} or later, and found \"${found}\": "
                        "install a newer one" ${ARGN})
  endif()
endfunction()

function(lope_require_header_versions headers)
  foreach(part MAJOR MINOR PATCH)
    lope_header_version(${part} "${headers}/cglm/version.h" "define CGLM_VERSION_${part} +([0-9]+)")
  endforeach()
  lope_require_version(cglm ${MAJOR}.${MINOR}.${PATCH} 0.8.4)
  lope_header_version(stb "${headers}/stb/stb_image.h" "stb_image - v([0-9.]+)")
  lope_require_version(stb_image "${stb}" 2.26)
endfunction()

# lope_use_meshoptimizer(TARGET)
function(lope_use_meshoptimizer target)
  # Its version is 1000 times the major and 10 times the minor.
  lope_header_version(number "${MESHOPTIMIZER_HEADERS}/meshoptimizer.h"
                      "define MESHOPTIMIZER_VERSION +([0-9]+)")
  math(EXPR major "0${number} / 1000")
  math(EXPR minor "0${number} % 1000 / 10")
  lope_require_version(meshoptimizer ${major}.${minor} 0.16 LOPE_WITH_MESHOPT)
  target_compile_definitions(${target} PUBLIC LOPE_WITH_MESHOPT)
  target_include_directories(${target} SYSTEM PUBLIC "${MESHOPTIMIZER_HEADERS}")
  target_link_libraries(${target} PUBLIC ${MESHOPTIMIZER})
endfunction()
