# Each tests/<area>/test_<name>.c is a cmocka program, and each tests/<area>/<name>.test.mjs runs
# under Node against the built command. An area's other C files are helpers for its tests.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(NODE node REQUIRED)

set(LOPE_TEST_SECONDS 300 CACHE STRING "The time after which a file of tests is taken to hang")
# A file exits with this status if a test in it lacked a tool, or if none ran. With CI set in the
# environment, lacking a tool fails instead. See support/support.c and support/skips.mjs.
set(skipped 77)

function(lope_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT ${LOPE_TEST_SECONDS}
                       SKIP_RETURN_CODE ${skipped} ENVIRONMENT "LOPE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

# The tests' own code takes longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O1>)

file(GLOB helpers CONFIGURE_DEPENDS */*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
add_library(lope_test_helpers STATIC ${helpers})
target_include_directories(lope_test_helpers PUBLIC .)
target_compile_definitions(lope_test_helpers PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(lope_test_helpers PUBLIC lope_compiler PkgConfig::CMOCKA)

add_custom_target(test_programs)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name "${source}")
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE lope_test_helpers)
  add_dependencies(test_programs test_${name})
  lope_add_test(${name} c test_${name})
endforeach()

# Scratch's VM makes much short-lived garbage, which a larger young generation collects less often.
set(node ${NODE} --max-semi-space-size=64 --test-reporter=spec --test-reporter-destination=stdout
    "--test-reporter=${CMAKE_CURRENT_SOURCE_DIR}/support/skips.mjs" --test-reporter-destination=stderr)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.test.mjs)
foreach(source IN LISTS scripts)
  string(REGEX REPLACE "(.*)/(.*)\\.test\\.mjs" "\\1_\\2_js" name "${source}")
  string(REGEX REPLACE "/.*" "" area "${source}")
  lope_add_test(${name} ${area} ${node} "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  # Those that start a browser, Wine or Scratch's VM go first, so that the cores finish together.
  if(area MATCHES "^(web|npm|windows|scratch|write)$")
    set_tests_properties(${name} PROPERTIES COST 1)
  endif()
endforeach()
