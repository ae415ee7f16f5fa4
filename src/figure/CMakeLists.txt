lope_layer()

# The WebAssembly build imports meshopt_simplify from its host.
if(NOT CMAKE_CROSSCOMPILING)
  find_library(MESHOPTIMIZER meshoptimizer)
  include(CMakeDependentOption)
  cmake_dependent_option(LOPE_WITH_SIMPLIFIER "Simplify meshes, with meshoptimizer" ON MESHOPTIMIZER OFF)
  if(LOPE_WITH_SIMPLIFIER)
    target_compile_definitions(lope_figure PUBLIC LOPE_WITH_SIMPLIFIER)
    target_link_libraries(lope_figure PUBLIC ${MESHOPTIMIZER})
  endif()
endif()
