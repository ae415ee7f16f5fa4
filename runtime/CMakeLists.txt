file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(lope STATIC ${sources})
add_library(lope::lope ALIAS lope)
set_target_properties(lope PROPERTIES C_STANDARD 99 POSITION_INDEPENDENT_CODE ON)
target_include_directories(lope PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
if(NOT MSVC)
  target_link_libraries(lope PUBLIC m)
  # Without fused multiply-adds, the scalar path gives the same bits on any CPU.
  target_compile_options(lope PRIVATE -ffp-contract=off -fno-math-errno)
endif()

# dist/lope.h and dist/lope.c: the runtime as two files to copy into a game.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB headers CONFIGURE_DEPENDS */*.h)
  set(dist "${PROJECT_BINARY_DIR}/dist")
  add_custom_command(
    OUTPUT "${dist}/lope.h" "${dist}/lope.c"
    COMMAND ${CMAKE_COMMAND} "-DOUT=${dist}" -P "${CMAKE_CURRENT_SOURCE_DIR}/join.cmake"
    DEPENDS ${sources} ${headers} join.cmake
    COMMENT "Joining the runtime into dist/lope.h and dist/lope.c"
    VERBATIM)
  add_custom_target(lope_dist ALL DEPENDS "${dist}/lope.h" "${dist}/lope.c")
endif()
