# Each tests/<area>/test_<name>.c is a cmocka program, and each tests/<area>/<name>.test.mjs runs
# under Node against the built command. An area's other C files are helpers for its tests.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(NODE node REQUIRED)

file(GLOB helpers CONFIGURE_DEPENDS */*.c)
list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
add_library(lope_test_helpers STATIC ${helpers})
target_include_directories(lope_test_helpers PUBLIC .)
target_compile_definitions(lope_test_helpers PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(lope_test_helpers PUBLIC lope_compiler PkgConfig::CMOCKA)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name "${source}")
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE lope_test_helpers)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS c)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.test.mjs)
foreach(source IN LISTS scripts)
  string(REGEX REPLACE "(.*)/(.*)\\.test\\.mjs" "\\1_\\2_js" name "${source}")
  add_test(NAME ${name} COMMAND ${NODE} "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  string(REGEX REPLACE "/.*" "" area "${source}")
  set_tests_properties(${name} PROPERTIES LABELS ${area} ENVIRONMENT "LOPE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
