# Each example needs only the runtime. The game needs SDL2 too, and is left out without it.
function(lope_example name)
  add_executable(example_${name} ${name}.c)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name} C_STANDARD 99)
  target_link_libraries(example_${name} PRIVATE lope::lope ${ARGN})
endfunction()

lope_example(play)

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
  lope_example(coins SDL2::SDL2)
endif()
