file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lope_bench ${sources})
set_target_properties(lope_bench PROPERTIES OUTPUT_NAME lope-bench
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(lope_bench PRIVATE lope_compiler)

# The joined runtime as a game would build it for size, whatever flags this build has.
set(small "${CMAKE_CURRENT_BINARY_DIR}/lope-small.o")
add_custom_command(
  OUTPUT "${small}"
  COMMAND ${CMAKE_C_COMPILER} -std=c99 -Os -c "${PROJECT_BINARY_DIR}/dist/lope.c" -o "${small}"
  DEPENDS lope_dist "${PROJECT_BINARY_DIR}/dist/lope.c"
  VERBATIM)
add_custom_target(lope_small DEPENDS "${small}")
add_dependencies(lope_bench lope_small)
target_compile_definitions(lope_bench PRIVATE SMALL_RUNTIME="${small}")
