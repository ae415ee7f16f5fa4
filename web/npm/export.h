// Declares a function that the JavaScript calls by the same name.
#ifndef LOPE_NPM_EXPORT_H
#define LOPE_NPM_EXPORT_H

#define EXPORT(name) __attribute__((export_name(#name))) name

#endif
