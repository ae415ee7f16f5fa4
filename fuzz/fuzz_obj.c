// Fuzzes the reader of one OBJ file.
#include "read/obj/obj.h"
#include "reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_obj, data, size);
}
