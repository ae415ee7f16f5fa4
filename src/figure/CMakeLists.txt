lope_layer()

# The WebAssembly build imports meshopt_simplify from its host. src/read has looked for the library.
if(NOT CMAKE_CROSSCOMPILING)
  include(CMakeDependentOption)
  cmake_dependent_option(LOPE_WITH_SIMPLIFIER "Simplify meshes, with meshoptimizer" ON
                         "MESHOPTIMIZER;MESHOPTIMIZER_HEADERS" OFF)
  if(LOPE_WITH_SIMPLIFIER)
    lope_use_meshoptimizer(lope_figure LOPE_WITH_SIMPLIFIER)
  endif()
endif()
