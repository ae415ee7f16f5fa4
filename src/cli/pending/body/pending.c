// Stand-ins for the parts that are not written yet. They are linked last, so a real one wins.
#include "base/context.h"
#define PENDING(name) __attribute__((weak)) bool name(Context *ctx) { return fail(ctx, #name " is not built yet"); }
PENDING(read_gltf) PENDING(read_assimp) PENDING(pack_scene) PENDING(packed_load) PENDING(packed_to_scene)
PENDING(figure_simplify) PENDING(write_html) PENDING(write_gif) PENDING(write_png) PENDING(run_play)
PENDING(lope_walker_init) PENDING(lope_walker_place)
PENDING(lope_walker_steer) PENDING(lope_walker_pose) PENDING(lope_walker_to_world)
__attribute__((weak)) bool is_packed(void) { return false; }
PENDING(lope_memory_needed) PENDING(lope_load) PENDING(lope_get_gait) PENDING(lope_get_cycle) PENDING(lope_walker_play_clip) PENDING(lope_walker_end_clip) PENDING(lope_walker_matrix)
