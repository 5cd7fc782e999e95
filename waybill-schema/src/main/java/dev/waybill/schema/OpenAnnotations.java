package dev.waybill.schema;

import com.networknt.schema.annotation.Annotation;
import com.networknt.schema.annotation.Annotations;
import com.networknt.schema.path.NodePath;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Keeps annotations only for values that are still being validated. {@code unevaluatedProperties} and
 * {@code unevaluatedItems} read no others, and the validator would keep them for every value in the payload.
 */
final class OpenAnnotations extends Annotations {

    /** Each lies inside the one before. */
    private final Deque<NodePath> values = new ArrayDeque<>();

    @Override
    public void put(Annotation annotation) {
        NodePath value = annotation.getInstanceLocation();
        while (!values.isEmpty() && !value.startsWith(values.getLast())) {
            asMap().remove(values.removeLast());
        }
        if (!value.equals(values.peekLast())) {
            values.addLast(value);
        }
        super.put(annotation);
    }
}
