package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.annotation.Annotations;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of the validator, in memory that does not grow with the number of errors.
 *
 * <p>Keywords such as {@code anyOf} and {@code not} give each branch a list of its own, and judge the branch by whether
 * that stays empty. So each list may be cut short without changing a verdict, as long as excused errors never enter it.
 */
final class Evaluation extends ExecutionContext {

    static final int MAX_ERRORS = 100;

    private final Set<String> unseenPointers;
    private final FirstErrors ofPayload = new FirstErrors(new ArrayList<>());
    private @Nullable Unseen unseen;
    private @Nullable Annotations annotations;

    private Evaluation(ExecutionConfig config, Set<String> unseenPointers) {
        super(config);
        this.unseenPointers = unseenPointers;
        super.setErrors(ofPayload);
    }

    /** The first {@link #MAX_ERRORS} errors that unseen values do not excuse. */
    static List<com.networknt.schema.Error> errors(
            Schema schema, ExecutionConfig config, JsonNode payload, Set<String> unseen) {
        Evaluation evaluation = new Evaluation(config, unseen);
        try {
            schema.validate(evaluation, payload);
        } catch (Enough e) {
            // The rest of the payload cannot change the verdict.
        }
        return evaluation.ofPayload;
    }

    /** Some keywords add to the list directly, so it is the list that has to turn errors away. */
    @Override
    public void setErrors(List<com.networknt.schema.Error> errors) {
        super.setErrors(errors instanceof FirstErrors ? errors : new FirstErrors(errors));
    }

    @Override
    public Annotations getAnnotations() {
        if (annotations == null) {
            annotations = new OpenAnnotations();
        }
        return annotations;
    }

    private boolean isExcused(com.networknt.schema.Error error) {
        if (unseenPointers.isEmpty()) {
            return false;
        }
        if (unseen == null) {
            unseen = new Unseen(unseenPointers);
        }
        return unseen.excuses(error);
    }

    private final class FirstErrors extends AbstractList<com.networknt.schema.Error> {

        private final List<com.networknt.schema.Error> kept;

        FirstErrors(List<com.networknt.schema.Error> kept) {
            this.kept = kept;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // A branch's list may have equal content.
        public boolean add(com.networknt.schema.Error error) {
            if (kept.size() == MAX_ERRORS && this == ofPayload) {
                throw new Enough();
            }
            return kept.size() < MAX_ERRORS && !isExcused(error) && kept.add(error);
        }

        @Override
        public com.networknt.schema.Error get(int index) {
            return kept.get(index);
        }

        @Override
        public int size() {
            return kept.size();
        }
    }

    private static final class Enough extends RuntimeException {

        private static final long serialVersionUID = 1;

        Enough() {
            super(null, null, false, false);
        }
    }
}
