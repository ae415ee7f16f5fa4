// Gets Collada's skins through Assimp whole, so that bad weights are mended as any format's are.
#ifndef LOPE_READ_ASSIMP_COLLADA_SKINS_H
#define LOPE_READ_ASSIMP_COLLADA_SKINS_H

#include "read/assimp/xml.h"

void collada_prepare_skins(Xml *xml);

#endif
