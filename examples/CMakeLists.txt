# Each example needs only the runtime. The games need SDL2 too, and are left out without it.
function(lope_example name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}.c ${name}/*.c)
  add_executable(example_${name} ${sources})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} C_STANDARD 99)
  target_link_libraries(example_${name} PRIVATE lope::lope ${ARGN})
endfunction()

lope_example(play)

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
  lope_example(coins SDL2::SDL2)
  find_package(OpenGL QUIET)
  if(TARGET OpenGL::GL AND IS_DIRECTORY "${PROJECT_BINARY_DIR}/headers/stb")
    lope_example(opengl SDL2::SDL2 OpenGL::GL)
    target_include_directories(example_opengl SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/headers")
  endif()
endif()
