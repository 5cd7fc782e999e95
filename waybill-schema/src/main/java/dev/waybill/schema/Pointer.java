package dev.waybill.schema;

import static java.util.stream.Collectors.joining;

import com.networknt.schema.path.NodePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** JSON Pointers, and the validator's paths. */
final class Pointer {

    private Pointer() {}

    static String of(NodePath path) {
        return elements(path).stream().map(Pointer::step).collect(joining());
    }

    static String step(Object nameOrIndex) {
        return "/" + nameOrIndex.toString().replace("~", "~0").replace("/", "~1");
    }

    /** Its names and indexes, outermost first. */
    static List<Object> elements(NodePath path) {
        List<Object> elements = new ArrayList<>();
        for (NodePath at = path; at.getParent() != null; at = at.getParent()) {
            elements.add(at.getElement(-1));
        }
        Collections.reverse(elements);
        return elements;
    }
}
