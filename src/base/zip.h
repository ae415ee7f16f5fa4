// Writes zip archives.
#ifndef LOPE_BASE_ZIP_H
#define LOPE_BASE_ZIP_H

#include "base/file.h"

// Adds a zip of the files, deflated, all dated 1 January 1980 so that the bytes never vary.
void zip_write(Buffer *out, const OutputFile *files, int count);

#endif
