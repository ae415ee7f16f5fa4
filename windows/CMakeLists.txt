# The target `windows` makes build/package/lope-VERSION-windows.zip: the command built again with
# MinGW, and what its users should read. It is not built by default.

include(ExternalProject)
set(cross "${PROJECT_BINARY_DIR}/mingw")
ExternalProject_Add(lope_mingw
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  PREFIX "${cross}"
  BINARY_DIR "${cross}/build"
  CMAKE_ARGS --toolchain "${PROJECT_SOURCE_DIR}/cmake/mingw.cmake" -DLOPE_WERROR=${LOPE_WERROR}
             -DLOPE_WITH_HTML=ON
  INSTALL_COMMAND ""
  BUILD_ALWAYS ON
  EXCLUDE_FROM_ALL ON)

add_custom_target(windows
  COMMAND ${CMAKE_COMMAND} -E copy "${cross}/build/lope.exe" "${CMAKE_CURRENT_SOURCE_DIR}/README.txt" .
  COMMAND ${CMAKE_COMMAND} -E cat "${PROJECT_SOURCE_DIR}/LICENSE" "${CMAKE_CURRENT_SOURCE_DIR}/credits.txt"
          /usr/share/doc/mingw-w64-common/copyright > licences.txt
  COMMAND ${CMAKE_COMMAND} -E make_directory "${PROJECT_BINARY_DIR}/package"
  COMMAND ${CMAKE_COMMAND} -E tar cf "${PROJECT_BINARY_DIR}/package/lope-${PROJECT_VERSION}-windows.zip"
          --format=zip lope.exe README.txt licences.txt
  VERBATIM)
add_dependencies(windows lope_mingw)
