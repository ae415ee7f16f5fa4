# A toolchain file: builds the lope command for WebAssembly, with Debian's clang, lld and wasi-libc.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "-mnontrapping-fptoint")
# With the stack first in memory, overflowing it traps and cannot overwrite data. Linking at -O0
# keeps clang from running any wasm-opt that it finds, which fails on a stripped module.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O0 -Wl,--stack-first,-z,stack-size=8388608,--strip-all")
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)

# The host's libraries are of no use here.
set(CMAKE_FIND_ROOT_PATH /nonexistent)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
