// Fuzzes the glTF reader, in its binary and its text form.
#include "read/gltf/gltf.h"
#include "reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_gltf, data, size);
}
