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
  cmake_dependent_option(LOPE_WITH_MESHOPT "Read meshopt-compressed glTF, with meshoptimizer" ON
                         MESHOPTIMIZER OFF)
endif()
if(LOPE_WITH_MESHOPT)
  target_compile_definitions(lope_read PUBLIC LOPE_WITH_MESHOPT)
  target_link_libraries(lope_read PUBLIC ${MESHOPTIMIZER})
endif()

# Assimp is opened only when a file needs it: loading it takes longer than reading most characters.
if(NOT CMAKE_CROSSCOMPILING)
  find_library(ASSIMP_LIBRARY assimp)
  find_path(ASSIMP_HEADERS assimp/cimport.h)
  cmake_dependent_option(LOPE_WITH_ASSIMP "Read Collada and rarer formats, with Assimp" ON
                         "ASSIMP_LIBRARY;ASSIMP_HEADERS" OFF)
endif()
if(LOPE_WITH_ASSIMP)
  file(REAL_PATH "${ASSIMP_LIBRARY}" library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" library "${library}")
  set_source_files_properties(assimp/assimp.c PROPERTIES COMPILE_DEFINITIONS "ASSIMP_LIBRARY=\"${library}\"")
  target_compile_definitions(lope_read PUBLIC LOPE_WITH_ASSIMP)
  target_include_directories(lope_read SYSTEM PRIVATE "${ASSIMP_HEADERS}")
endif()
