# Each fuzz_<name>.c is a libFuzzer target, with its seeds in seeds/<name>/.
#
#     scripts/fuzz 60                                       # all of them, a minute each
#     cmake --build build-sanitize --target run_fuzz_gltf   # and then one of them again
#
# What a run learns stays in the build folder, in fuzz/<name>/, and so does any input that fails.
option(LOPE_FUZZ "Build the libFuzzer targets; needs clang" OFF)
set(LOPE_FUZZ_SECONDS 10 CACHE STRING "How long each fuzz target runs")
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)

if(NOT LOPE_FUZZ)
  # Compiled on request only, but known to clang-tidy.
  add_library(lope_fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(lope_fuzz_sources PRIVATE lope_compiler)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "LOPE_FUZZ needs clang: add -DCMAKE_C_COMPILER=clang")
endif()

# The fuzzer steers by the branches of the code that parses.
foreach(library lope lope_base lope_read lope_pack)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link
    "-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/cmake/uninstrumented.txt")
  target_link_options(${library} INTERFACE -fsanitize=fuzzer-no-link)
endforeach()

add_custom_target(fuzz)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/fuzz_(.*)\\.c" "\\1" name "${source}")
  add_executable(fuzz_${name} ${source})
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE lope_pack)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  # A small file may ask for as much as the documented limits allow.
  add_custom_target(run_fuzz_${name} COMMENT "Fuzzing ${name}"
    COMMAND fuzz_${name} -max_total_time=${LOPE_FUZZ_SECONDS} -seed=1 -timeout=120 -rss_limit_mb=4096
            -verbosity=0 -print_final_stats=1 ${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  add_dependencies(fuzz run_fuzz_${name})
endforeach()
