// Files that are dropped on the command's icon arrive as its only arguments.
#ifndef LOPE_CLI_DROP_H
#define LOPE_CLI_DROP_H

#include "base/system.h"

// Whether there are words, and all of them name files or folders.
bool is_drop(Words words);
// The call that makes a Scratch project and a page of them, beside the first, under a name that is
// free for both: hero.sb3 and hero.html, else "hero (2).sb3" and "hero (2).html", and so on.
Words drop_as_call(Arena *arena, Words dropped);

#endif
