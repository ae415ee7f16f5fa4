lope_layer()
# One option serves the reader here and the writer in src/write.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(GIF 5.1 QUIET)
endif()
option(LOPE_WITH_GIF "Read and write .gif, with giflib" ${GIF_FOUND})
if(LOPE_WITH_GIF)
  find_package(GIF 5.1 REQUIRED)
  target_link_libraries(lope_read PRIVATE GIF::GIF)
  set_source_files_properties(gif/film.c PROPERTIES COMPILE_DEFINITIONS LOPE_WITH_GIF)
endif()

include(CMakeDependentOption)

# The WebAssembly build imports the decoder from its host.
if(NOT CMAKE_CROSSCOMPILING)
  find_library(MESHOPTIMIZER meshoptimizer)
  find_path(MESHOPTIMIZER_HEADERS meshoptimizer.h)
  cmake_dependent_option(LOPE_WITH_MESHOPT "Read meshopt-compressed glTF, with meshoptimizer" ON
                         "MESHOPTIMIZER;MESHOPTIMIZER_HEADERS" OFF)
endif()
if(LOPE_WITH_MESHOPT)
  lope_use_meshoptimizer(lope_read)
endif()

# The WebAssembly build imports Draco's decoder from its host too.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(draco 1.5 CONFIG QUIET)
endif()
option(LOPE_WITH_DRACO "Read Draco-compressed glTF, with libdraco" ${draco_FOUND})
if(LOPE_WITH_DRACO)
  find_package(draco 1.5 CONFIG REQUIRED)
  # C++ is enabled in this folder alone, so the C compiler still links every program. The options
  # of that compiler, such as its sanitizers, may not suit this one.
  enable_language(CXX)
  add_library(lope_draco STATIC gltf/draco_decoder.cpp)
  set_target_properties(lope_draco PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS "-Wall;-Wextra")
  target_include_directories(lope_draco PRIVATE "${PROJECT_SOURCE_DIR}/src")
  # The static library gives the decoder alone. The shared one would slow the start of every command.
  target_link_libraries(lope_draco PRIVATE
    $<IF:$<TARGET_EXISTS:draco::draco_static>,draco::draco_static,draco::draco>
    ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  target_compile_definitions(lope_read PUBLIC LOPE_WITH_DRACO)
  target_link_libraries(lope_read PRIVATE lope_draco)
endif()

# Assimp is opened only when a file needs it: loading it takes longer than reading most characters.
if(NOT CMAKE_CROSSCOMPILING)
  find_library(ASSIMP_LIBRARY assimp)
  find_path(ASSIMP_HEADERS assimp/cimport.h)
  cmake_dependent_option(LOPE_WITH_ASSIMP "Read Collada and rarer formats, with Assimp" ON
                         "ASSIMP_LIBRARY;ASSIMP_HEADERS" OFF)
endif()
if(LOPE_WITH_ASSIMP)
  # Its headers do not say their version, but the name of the library's own file does.
  file(REAL_PATH "${ASSIMP_LIBRARY}" library)
  get_filename_component(name "${library}" NAME)
  string(REGEX MATCH "([0-9]+)\\.([0-9]+)\\.([0-9]+)" version "${name}")
  set(definitions ASSIMP_MAJOR=${CMAKE_MATCH_1} ASSIMP_MINOR=${CMAKE_MATCH_2} ASSIMP_PATCH=${CMAKE_MATCH_3})
  lope_require_version(Assimp "${version}" 5.2 LOPE_WITH_ASSIMP)
  # As if it were linked: by its soname, with its folder unless the system searches that.
  get_filename_component(folder "${library}" DIRECTORY)
  if(NOT APPLE AND folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    set(library "${name}")
  endif()
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" library "${library}")
  set_source_files_properties(assimp/library.c PROPERTIES COMPILE_DEFINITIONS
                              "ASSIMP_LIBRARY=\"${library}\";${definitions}")
  target_compile_definitions(lope_read PUBLIC LOPE_WITH_ASSIMP)
  target_include_directories(lope_read SYSTEM PRIVATE "${ASSIMP_HEADERS}")
endif()
