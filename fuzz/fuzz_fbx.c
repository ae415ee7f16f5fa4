// Fuzzes the FBX reader, in its binary and its text form.
#include "read/fbx/fbx.h"
#include "reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_fbx, data, size);
}
