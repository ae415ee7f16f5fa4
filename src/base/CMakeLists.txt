lope_layer()
if(WIN32)
  target_sources(lope_base PRIVATE system_windows.c)
  # MinGW's own printf and strtod, which follow the standard and round correctly.
  target_compile_definitions(lope_base PUBLIC __USE_MINGW_ANSI_STDIO=1)
else()
  target_sources(lope_base PRIVATE system_posix.c)
endif()
target_include_directories(lope_base PUBLIC "${PROJECT_SOURCE_DIR}/src")
# The packer is the mirror of the runtime's reader, so the compiler sees its private headers too.
target_include_directories(lope_base PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(lope_base PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(lope_base SYSTEM PUBLIC "${LOPE_HEADERS}")
target_compile_definitions(lope_base PUBLIC _POSIX_C_SOURCE=200809L)
# cglm has no switch for its SIMD paths but these macros (see maths.h).
target_compile_options(lope_base PUBLIC -U__SSE__ -U__SSE2__ -U__SSE3__ -U__SSE4_1__ -U__SSE4_2__
                       -U__AVX__ -U__ARM_NEON -U__ARM_NEON_FP)
# stb's own code is not ours to keep free of warnings, and it shifts into the sign bit by design.
set_source_files_properties(stb.c PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=undefined")
