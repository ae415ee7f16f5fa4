file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lope_bench ${sources})
set_target_properties(lope_bench PROPERTIES OUTPUT_NAME lope-bench
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(lope_bench PRIVATE lope_compiler)

# The joined runtime as a game would build it for size, whatever flags this build has.
function(lope_measure_code name)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(
    OUTPUT "${object}"
    COMMAND ${CMAKE_C_COMPILER} -std=c99 -Os -fno-asynchronous-unwind-tables ${ARGN}
            -c "${PROJECT_BINARY_DIR}/dist/lope.c" -o "${object}"
    DEPENDS lope_dist "${PROJECT_BINARY_DIR}/dist/lope.c"
    VERBATIM)
  add_custom_target(lope_${name} DEPENDS "${object}")
  add_dependencies(lope_bench lope_${name})
  string(TOUPPER ${name} macro)
  target_compile_definitions(lope_bench PRIVATE ${macro}="${object}")
endfunction()
lope_measure_code(code_without_walker -DLOPE_NO_WALKER -DLOPE_NO_SURFACE)
lope_measure_code(code_with_walker)
