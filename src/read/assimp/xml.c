// Finds the elements of an XML text, and replaces parts of it.
#include "read/assimp/xml.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\n"

// Past the first `closing`, or at the end of the text.
static const char *past(const char *at, const char *closing) {
    while (*at && strncmp(at, closing, strlen(closing)) != 0)
        at++;
    return *at ? at + strlen(closing) : at;
}

// Past a start tag's ">", which may also stand in an attribute's value.
static const char *past_tag(const char *at) {
    while (*(at += strcspn(at, ">\"'")) && *at != '>')
        at = past(at + 1, *at == '"' ? "\"" : "'");
    return *at ? at + 1 : at;
}

bool xml_scan(Context *ctx, Arena *arena, const char *text, Xml *xml) {
    LIST(XmlElement) elements = {0};
    LIST(int) open = {0};
    LIST_ADD(arena, elements, (XmlElement){0});
    LIST_ADD(arena, open, 0);
    for (const char *at = text; *(at += strcspn(at, "<"));) {
        at++;
        if (*at == '!' || *at == '?') {
            at = past(at, !strncmp(at, "!--", 3) ? "-->" : !strncmp(at, "![", 2) ? "]]>" : ">");
        } else if (*at == '/' && open.count > 1) {
            int closed = open.items[--open.count];
            elements.items[closed].descendants = elements.count - 1 - closed;
        } else if (elements.count > XML_MAX_ELEMENTS) {
            return fail(ctx, ERROR_LIMIT,
                        "has more than the limit of %d XML elements; export less at once",
                        XML_MAX_ELEMENTS);
        } else {
            XmlElement element = {.name = {at, strcspn(at, SPACE "/>")}};
            at = past_tag(at);
            if (at - element.name.start < 2 || at[-2] != '/') {
                element.text = (XmlSpan){at, strcspn(at, "<")};
                LIST_ADD(arena, open, elements.count);
            }
            LIST_ADD(arena, elements, element);
        }
    }
    elements.items[0].descendants = elements.count - 1;
    *xml = (Xml){.arena = arena, .text = text, .root = elements.items};
    return true;
}

bool xml_equal(XmlSpan a, XmlSpan b) {
    return a.length == b.length && a.start && b.start && !memcmp(a.start, b.start, a.length);
}

bool xml_is(XmlSpan span, const char *text) {
    return xml_equal(span, (XmlSpan){text, strlen(text)});
}

const XmlElement *xml_next(const XmlElement *ancestor, const XmlElement *previous,
                           const char *name) {
    while (previous < ancestor + ancestor->descendants)
        if (xml_is((++previous)->name, name))
            return previous;
    return NULL;
}

XmlSpan xml_attribute(const XmlElement *element, const char *name) {
    for (const char *at = element->name.start + element->name.length;;) {
        at += strspn(at, SPACE);
        XmlSpan key = {at, strcspn(at, SPACE "=/>")};
        at += key.length;
        at += strspn(at, SPACE "=");
        if (*at != '"' && *at != '\'')
            return (XmlSpan){0};
        XmlSpan value = {at + 1, strcspn(at + 1, *at == '"' ? "\"" : "'")};
        if (!value.start[value.length])
            return (XmlSpan){0};
        if (xml_is(key, name))
            return value;
        at = value.start + value.length + 1;
    }
}

XmlSpan xml_next_word(XmlSpan *rest) {
    if (!rest->length)
        return *rest;
    const char *end = rest->start + rest->length, *start = rest->start;
    while (start < end && strchr(SPACE, *start))
        start++;
    const char *stop = start;
    while (stop < end && !strchr(SPACE, *stop))
        stop++;
    *rest = (XmlSpan){stop, (size_t)(end - stop)};
    return (XmlSpan){start, (size_t)(stop - start)};
}

bool xml_refers_to(XmlSpan url, const XmlElement *element) {
    return url.length && *url.start == '#' &&
           xml_equal((XmlSpan){url.start + 1, url.length - 1}, xml_attribute(element, "id"));
}

void xml_replace(Xml *xml, XmlSpan old, const char *new) {
    LIST_ADD(xml->arena, xml->edits, (XmlEdit){old, new});
}

void xml_set_attribute(Xml *xml, const XmlElement *element, const char *name, const char *value) {
    Buffer new = {.arena = xml->arena};
    XmlSpan old = xml_attribute(element, name);
    if (!old.start)
        buffer_printf(&new, " %s=", name);
    buffer_byte(&new, '"');
    for (; *value; value++)
        buffer_text(&new, *value == '"' ? "&quot;" : (char[]){*value, 0});
    buffer_byte(&new, '"');
    XmlSpan quoted = old.start ? (XmlSpan){old.start - 1, old.length + 2}
                               : (XmlSpan){element->name.start + element->name.length, 0};
    xml_replace(xml, quoted, buffer_string(&new));
}

static int compare_edits(const void *first, const void *second) {
    const XmlEdit *a = first, *b = second;
    if (a->old.start != b->old.start)
        return a->old.start < b->old.start ? -1 : 1;
    return strcmp(a->new, b->new);
}

Bytes xml_edited(Xml *xml) {
    if (xml->edits.count)
        qsort(xml->edits.items, (size_t)xml->edits.count, sizeof(XmlEdit), compare_edits);
    Buffer out = {.arena = xml->arena};
    const char *at = xml->text;
    for (int e = 0; e < xml->edits.count; e++) {
        XmlEdit edit = xml->edits.items[e];
        if (edit.old.start < at) // the first of two that overlap stands
            continue;
        buffer_add(&out, at, (size_t)(edit.old.start - at));
        buffer_text(&out, edit.new);
        at = edit.old.start + edit.old.length;
    }
    buffer_text(&out, at);
    return buffer_bytes(&out);
}
