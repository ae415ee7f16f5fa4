# A game that takes lope from a git URL, or else from where it is installed.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(LOPE_URL)
  include(FetchContent)
  FetchContent_Declare(lope GIT_REPOSITORY "${LOPE_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(lope)
else()
  find_package(lope 1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE lope::lope)
file(GENERATE OUTPUT include_path.txt CONTENT "$<TARGET_PROPERTY:game,INCLUDE_DIRECTORIES>")
