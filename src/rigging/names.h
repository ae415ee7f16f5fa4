// Strips from joint names the prefixes that differ from one download to the next.
#ifndef LOPE_RIGGING_NAMES_H
#define LOPE_RIGGING_NAMES_H

// The end of `name` after any namespace or path: "Hips" for "mixamorig:Hips", "mixamorig6:Hips",
// "mixamorig_Hips", "mixamorigHips" and "Armature|Hips". A name that is all prefix gives "".
const char *bare_name(const char *name);

#endif
