# What `cmake --install` and CPack deliver: the command, and the runtime as a library that
# pkg-config and find_package both find. The installed tree can be moved anywhere.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS lope_cli_main)
install(TARGETS lope EXPORT lope INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_BINARY_DIR}/dist/lope.h" TYPE INCLUDE)
# The library's source in one file, for games on other platforms.
install(FILES "${PROJECT_BINARY_DIR}/dist/lope.c" DESTINATION "${CMAKE_INSTALL_DATADIR}/lope")
install(FILES LICENSE TYPE DOC RENAME copyright)
if(LOPE_WITH_DRACO) # which is linked statically
  file(GENERATE OUTPUT NOTICE CONTENT
       "The lope command holds Draco's decoder, Copyright The Draco Authors, under the Apache License 2.0:
/usr/share/common-licenses/Apache-2.0, or https://www.apache.org/licenses/LICENSE-2.0\n")
  install(FILES "${PROJECT_BINARY_DIR}/NOTICE" TYPE DOC)
endif()
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

# The library needs only libm, so its exported target is the whole of the CMake package.
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/lope")
install(EXPORT lope NAMESPACE lope:: FILE lopeConfig.cmake DESTINATION "${package}")
write_basic_package_version_file(lopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/lopeConfigVersion.cmake" DESTINATION "${package}")

file(RELATIVE_PATH to_includes "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/lope.pc.in lope.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/lope.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lope authors")
set(CPACK_PACKAGE_DESCRIPTION
    "The lope command packs a rigged character and its clips for Scratch, web pages,
glTF and C. The static library and lope.h play and steer it in a game.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# The dependencies are read from the built command, so they follow the LOPE_WITH_ options.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These two are loaded only when they are wanted, so the command does not show them.
set(loaded "")
if(LOPE_WITH_SDL)
  list(APPEND loaded libsdl2-2.0-0)
endif()
if(LOPE_WITH_ASSIMP)
  file(REAL_PATH "${ASSIMP_LIBRARY}" assimp)
  if(assimp MATCHES "\\.so\\.([0-9]+)")
    list(APPEND loaded libassimp${CMAKE_MATCH_1})
  endif()
endif()
list(JOIN loaded ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
