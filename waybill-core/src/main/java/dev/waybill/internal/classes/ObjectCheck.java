package dev.waybill.internal.classes;

import dev.waybill.internal.check.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a JSON object gave a class all that it needs. Jackson would fill what is missing with zero or null,
 * and say nothing. The codecs for Jackson 2 and 3 show it each object's tokens while they read it.
 */
public final class ObjectCheck {

    private static final int MAX_NAMED = 5;

    private final Expectation expected;
    private final boolean takesAnyName;
    private final Optional<Object> singleton;

    public ObjectCheck(Introspection.Reading reading, Introspection codec) throws IOException {
        expected = Expectation.of(reading, codec);
        takesAnyName = reading.takesAnyName();
        singleton = Kotlin.singleton(reading.type());
    }

    /** Begins after an object's opening brace. */
    public Progress begin() {
        return new Progress();
    }

    /** Jackson makes a second instance of a Kotlin {@code object}, which would not equal the first. */
    public Object canonical(Object read) {
        return singleton.orElse(read);
    }

    /** One object that is being read. */
    public final class Progress {

        private final BitSet named = new BitSet();
        private final BitSet nulls = new BitSet();
        private final List<String> unknown = new ArrayList<>(0);
        private final Set<String> computed = new HashSet<>(0);
        private String lastName = "";
        private int depth = 1;
        private int last = -1;

        private Progress() {}

        public void enter() {
            depth++;
        }

        public void leave() {
            depth--;
        }

        public void name(String name) {
            if (depth == 1) {
                Integer index = expected.names().get(name);
                last = index == null ? -1 : index;
                lastName = name;
                if (last >= 0) {
                    named.set(last);
                } else if (expected.computed().containsKey(name)) {
                    computed.add(name);
                } else if (index == null && !takesAnyName && unknown.size() < MAX_NAMED) {
                    unknown.add(Text.quote(name));
                }
            }
        }

        public void nullValue() {
            if (depth == 1 && last >= 0) {
                nulls.set(last);
            } else if (depth == 1) {
                computed.remove(lastName);
            }
        }

        /**
         * What is wrong with the object, in words that quote no value.
         *
         * @param read null if it could not be made, which a rename would explain better than Jackson does
         */
        public Optional<String> problem(@Nullable Object read) {
            if (depth > 0 || (named.cardinality() == expected.fields().size() && nulls.isEmpty())) {
                return Optional.empty();
            }
            String missing =
                    names(i -> !named.get(i) && !expected.fields().get(i).optional());
            if (read != null && !missing.isEmpty()) {
                computed.stream()
                        .filter(name -> expected.cannotCompute(name, read))
                        .map(Text::quote)
                        .forEach(unknown::add);
            }
            if (!unknown.isEmpty() && !missing.isEmpty()) {
                return Optional.of("it lacks " + missing + " and has the unknown " + String.join(", ", unknown)
                        + ", which is what a rename looks like. Add @JsonAlias or an upcaster. If one field is gone and"
                        + " another is new, name the first in @JsonIgnoreProperties, or mark the second @Nullable");
            }
            String unset = names(i -> read != null
                    && (!named.get(i) || nulls.get(i))
                    && !expected.fields().get(i).hasValue().test(read));
            return unset.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            "it has no value for the primitive " + unset + ". Give it an initial value or a type that"
                                    + " can be null, or add an upcaster. To say that zero will do, add @JsonProperty(defaultValue = \"0\")");
        }

        private String names(IntPredicate which) {
            return String.join(
                    ", ",
                    IntStream.range(0, expected.fields().size())
                            .filter(which)
                            .limit(MAX_NAMED)
                            .mapToObj(i -> Text.quote(expected.fields().get(i).name()))
                            .toList());
        }
    }
}
