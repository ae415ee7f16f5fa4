# Compiler settings for building lope itself. A game that includes the runtime keeps its own.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2 -Wundef
                      -Wwrite-strings $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                      $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
  # Clang's version of this also objects to testing a float for zero, and MinGW's isfinite()
  # sets it off.
  if(NOT MINGW)
    add_compile_options($<$<C_COMPILER_ID:GNU>:-Wfloat-conversion>)
  endif()
  # A fused multiply-add rounds differently, and the same inputs must give the same bytes on any CPU.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  if(LOPE_WERROR)
    add_compile_options(-Werror)
  endif()
endif()

if(LOPE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  add_compile_options(
    "$<$<C_COMPILER_ID:Clang>:-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/uninstrumented.txt>")
endif()
