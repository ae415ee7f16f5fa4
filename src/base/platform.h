// For the few places where the command behaves, or advises, differently on Windows.
#ifndef LOPE_BASE_PLATFORM_H
#define LOPE_BASE_PLATFORM_H

#ifdef _WIN32
#define IS_WINDOWS 1
#else
#define IS_WINDOWS 0
#endif

// lope.exe holds none of the optional libraries, and its users do not build it. This ends an error
// about one that the WebAssembly build has.
#define TRY_WEBASSEMBLY "use the converter page or npx lope"

#endif
