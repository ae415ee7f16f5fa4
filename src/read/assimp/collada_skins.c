// Assimp drops a NaN or negative weight without a word, and crashes on a joint that is not there.
// It passes an infinite weight on, so each bad one is made that.
#include "read/assimp/collada_skins.h"

#include "read/import/weights.h"
#include "read/text/decimal.h"

// The source that the weights' input of that semantic refers to, or NULL.
static const XmlElement *find_source(const XmlElement *skin, const XmlElement *weights,
                                     const char *semantic) {
    XmlSpan url = {0};
    XML_FOR_EACH (input, weights, "input")
        if (xml_is(xml_attribute(input, "semantic"), semantic))
            url = xml_attribute(input, "source");
    XML_FOR_EACH (source, skin, "source")
        if (xml_refers_to(url, source))
            return source;
    return NULL;
}

static int count_words(XmlSpan text) {
    int count = 0;
    while (xml_next_word(&text).length)
        count++;
    return count;
}

static void mark_values(Xml *xml, const XmlElement *values) {
    for (XmlSpan rest = values->text, word; (word = xml_next_word(&rest)).length;) {
        double weight;
        const char *end = decimal_parse(word.start, DECIMAL_POINT_OR_COMMA, &weight);
        if (!end || *end == '#' || weight < -WEIGHT_ROUNDING) // Windows writes NaN as 1.#QNAN
            xml_replace(xml, word, "inf");
    }
}

// The list holds pairs of a joint and a weight. Those with a bad joint get one more value instead.
static void mark_joints(Xml *xml, const XmlElement *list, int joint_count,
                        const XmlElement *values) {
    int value_count = count_words(values->text);
    const char *pair = arena_printf(xml->arena, "0 %d", value_count);
    bool any = false;
    for (XmlSpan rest = list->text, word; (word = xml_next_word(&rest)).length;) {
        xml_next_word(&rest);
        int64_t joint;
        if (decimal_parse_integer(word.start, &joint) && (joint < 0 || joint >= joint_count)) {
            xml_replace(xml, (XmlSpan){word.start, (size_t)(rest.start - word.start)}, pair);
            any = true;
        }
    }
    if (any && value_count) {
        xml_replace(xml, (XmlSpan){values->text.start + values->text.length, 0}, " inf");
        xml_set_attribute(xml, values, "count", arena_printf(xml->arena, "%d", value_count + 1));
    }
}

static void mark_bad_weights(Xml *xml, const XmlElement *skin) {
    const XmlElement *weights = xml_next(skin, skin, "vertex_weights");
    const XmlElement *source = weights ? find_source(skin, weights, "WEIGHT") : NULL;
    const XmlElement *values = source ? xml_next(source, source, "float_array") : NULL;
    if (!values)
        return;
    mark_values(xml, values);
    const XmlElement *joints = find_source(skin, weights, "JOINT");
    if (!joints)
        return;
    const XmlElement *names = xml_next(joints, joints, "Name_array");
    names = names ? names : xml_next(joints, joints, "IDREF_array");
    const XmlElement *list = xml_next(weights, weights, "v");
    if (names && list)
        mark_joints(xml, list, count_words(names->text), values);
}

// It is optional, but without it Assimp 5.2 takes a matrix of zeros.
static void supply_bind_shape(Xml *xml, const XmlElement *skin) {
    if (skin->text.start && !xml_next(skin, skin, "bind_shape_matrix"))
        xml_replace(xml, (XmlSpan){skin->text.start, 0},
                    "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
}

void collada_prepare_skins(Xml *xml) {
    XML_FOR_EACH (skin, xml->root, "skin") {
        supply_bind_shape(xml, skin);
        mark_bad_weights(xml, skin);
        skin += skin->descendants;
    }
}
