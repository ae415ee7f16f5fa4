lope_layer()

# The option is src/read's, which reads GIFs.
if(LOPE_WITH_GIF)
  find_package(GIF 5.1 REQUIRED)
  target_link_libraries(lope_write PRIVATE GIF::GIF)
  set_source_files_properties(gif.c PROPERTIES COMPILE_DEFINITIONS LOPE_WITH_GIF)
endif()

include("${PROJECT_SOURCE_DIR}/web/player/player.cmake")
if(NOT DEFINED LOPE_WITH_HTML)
  lope_can_build_player(has_toolchain)
endif()
option(LOPE_WITH_HTML "Write .html, with clang's WebAssembly target" ${has_toolchain})
if(LOPE_WITH_HTML)
  lope_embed_player(lope_write)
  set_source_files_properties(html.c PROPERTIES COMPILE_DEFINITIONS LOPE_WITH_HTML)
endif()
