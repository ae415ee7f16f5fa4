cmake_minimum_required(VERSION 3.21)
project(lope VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Animated characters in a few kilobytes, for C games, web pages and Scratch")

# A game that takes lope by FetchContent or add_subdirectory gets the runtime and nothing else.
option(LOPE_COMPILER "Build the lope command" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_TESTS "Build the tests" OFF)
option(LOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LOPE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/settings.cmake)
endif()

add_subdirectory(runtime)

if(LOPE_COMPILER)
  include(cmake/embed.cmake)
  add_subdirectory(src)
  if(LOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(bench)
    add_subdirectory(examples)
    add_subdirectory(fuzz)
    add_subdirectory(web web-build) # build/web/ holds the site alone
    add_subdirectory(windows windows-build)
    include(cmake/install.cmake)
  endif()
endif()
