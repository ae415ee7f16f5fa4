// Finds the elements of an XML text, and replaces parts of it. It checks and decodes nothing: that
// is left to Assimp, which parses the result.
#ifndef LOPE_READ_ASSIMP_XML_H
#define LOPE_READ_ASSIMP_XML_H

#include "base/buffer.h"
#include "base/context.h"

enum { XML_MAX_ELEMENTS = 4000000 };

// A part of the text. `start` is NULL for one that is not there.
typedef struct XmlSpan {
    const char *start;
    size_t length;
} XmlSpan;

typedef struct XmlElement {
    XmlSpan name;
    XmlSpan text;    // from the end of its start tag to the next tag
    int descendants; // which follow it in the list
} XmlElement;

typedef struct XmlEdit {
    XmlSpan old;
    const char *new;
} XmlEdit;

typedef struct Xml {
    Arena *arena;
    const char *text;
    const XmlElement *root; // stands for the document, with every element as a descendant
    LIST(XmlEdit) edits;
} Xml;

bool xml_scan(Context *ctx, Arena *arena, const char *text, Xml *xml);

// The next descendant of that name after `previous`, which may be the ancestor itself; or NULL.
const XmlElement *xml_next(const XmlElement *ancestor, const XmlElement *previous,
                           const char *name);
#define XML_FOR_EACH(element, ancestor, name)                                                      \
    for (const XmlElement *(element) = (ancestor); ((element) = xml_next(ancestor, element, name));)

XmlSpan xml_attribute(const XmlElement *element, const char *name);
// Takes the next word from the start of `rest`. It is empty if there is none.
XmlSpan xml_next_word(XmlSpan *rest);
// Both must be there.
bool xml_equal(XmlSpan a, XmlSpan b);
bool xml_is(XmlSpan span, const char *text);
// Whether a URL such as "#hips" refers to an element.
bool xml_refers_to(XmlSpan url, const XmlElement *element);

// These take effect in xml_edited(), and until then the elements are as they were.
void xml_replace(Xml *xml, XmlSpan old, const char *new);
// `value` is as it would be in the text, but may hold either kind of quote.
void xml_set_attribute(Xml *xml, const XmlElement *element, const char *name, const char *value);
Bytes xml_edited(Xml *xml);

#endif
