lope_layer()

add_executable(lope_cli_main main.c)
set_target_properties(lope_cli_main PROPERTIES OUTPUT_NAME lope
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(lope_cli_main PRIVATE lope_cli)
lope_embed(lope_cli_main help_text help.txt)

if(NOT CMAKE_CROSSCOMPILING)
  find_package(SDL2 CONFIG QUIET)
endif()
option(LOPE_WITH_SDL "Open a window for lope play, with SDL2" ${SDL2_FOUND})
if(LOPE_WITH_SDL)
  # Only its headers are used here: window.c loads the library when it is wanted.
  find_package(SDL2 CONFIG REQUIRED)
  if(SDL2_VERSION) # older packages do not say
    lope_require_version(SDL ${SDL2_VERSION} 2.0.4 LOPE_WITH_SDL)
  endif()
  target_include_directories(lope_cli SYSTEM PRIVATE ${SDL2_INCLUDE_DIRS})
  set(library libSDL2-2.0.so.0)
  if(APPLE) # Homebrew's folder is not searched
    set(library "$<TARGET_FILE:SDL2::SDL2>")
  endif()
  set_source_files_properties(window.c PROPERTIES COMPILE_DEFINITIONS
                              "LOPE_WITH_SDL;LOPE_SDL_LIBRARY=\"${library}\"")
endif()
