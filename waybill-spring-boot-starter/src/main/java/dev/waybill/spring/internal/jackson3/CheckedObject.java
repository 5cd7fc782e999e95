package dev.waybill.spring.internal.jackson3;

import dev.waybill.internal.classes.Introspection;
import dev.waybill.internal.classes.ObjectCheck;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.util.NameTransformer;

/** Reads an object as Jackson does, while an {@link ObjectCheck} watches its tokens. */
final class CheckedObject extends DelegatingDeserializer {

    final Introspection.Reading reading;
    private final Introspection introspection;

    /** Made at its first use, because it asks for other classes' deserialisers. */
    private volatile @Nullable ObjectCheck check;

    CheckedObject(ValueDeserializer<?> bean, Introspection.Reading reading, Introspection introspection) {
        super(bean);
        this.reading = reading;
        this.introspection = introspection;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> bean) {
        // The field that holds it may have it ignore some properties.
        Set<Object> lost = new HashSet<>(_delegatee.getKnownPropertyNames());
        lost.removeAll(bean.getKnownPropertyNames());
        return new CheckedObject(bean, reading.only(name -> !lost.contains(name)), introspection);
    }

    /** Its fields are among its owner's, whose check expects them. */
    @Override
    @SuppressWarnings("unchecked") // Jackson's own signature leaves no choice.
    public ValueDeserializer<Object> unwrappingDeserializer(DeserializationContext context, NameTransformer names) {
        return (ValueDeserializer<Object>) _delegatee.unwrappingDeserializer(context, names);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        // After a subtype's name, the parser is inside the object already.
        JsonToken first = parser.currentToken();
        if (first != JsonToken.START_OBJECT && first != JsonToken.PROPERTY_NAME && first != JsonToken.END_OBJECT) {
            return super.deserialize(parser, context);
        }
        ObjectCheck known = check;
        if (known == null) {
            try {
                known = new ObjectCheck(reading, introspection);
            } catch (IOException e) {
                throw DatabindException.from(parser, e.getMessage(), e);
            }
            check = known;
        }
        Watch watch = new Watch(parser, known.begin());
        Object read;
        try {
            read = super.deserialize(watch, context);
        } catch (DatabindException e) {
            watch.requireFit(null);
            throw e;
        }
        watch.requireFit(read);
        return read == null ? null : known.canonical(read);
    }

    private static final class Watch extends JsonParserDelegate {

        private final ObjectCheck.Progress progress;
        private boolean opened;

        Watch(JsonParser parser, ObjectCheck.Progress progress) {
            super(parser);
            this.progress = progress;
            if (!parser.hasToken(JsonToken.START_OBJECT)) {
                note(parser.currentToken());
            }
        }

        @Override
        public @Nullable JsonToken nextToken() {
            // A value can be skipped or read whole without passing through here.
            if (opened && !isExpectedStartObjectToken() && !isExpectedStartArrayToken()) {
                progress.leave();
            }
            JsonToken token = delegate.nextToken();
            note(token);
            return token;
        }

        @Override
        public @Nullable JsonToken nextValue() {
            JsonToken token = nextToken();
            return token == JsonToken.PROPERTY_NAME ? nextToken() : token;
        }

        @Override
        public @Nullable String nextName() {
            return nextToken() == JsonToken.PROPERTY_NAME ? currentName() : null;
        }

        @Override
        public boolean nextName(SerializableString name) {
            return name.getValue().equals(nextName());
        }

        @Override
        public int nextNameMatch(PropertyNameMatcher matcher) {
            nextToken();
            return currentNameMatch(matcher);
        }

        void requireFit(@Nullable Object read) {
            String problem = progress.problem(read).orElse(null);
            if (problem != null) {
                throw DatabindException.from(this, problem);
            }
        }

        private void note(@Nullable JsonToken token) {
            opened = token != null && token.isStructStart();
            if (opened) {
                progress.enter();
            } else if (token == JsonToken.PROPERTY_NAME) {
                progress.name(currentName());
            } else if (token == JsonToken.VALUE_NULL) {
                progress.nullValue();
            } else if (token != null && token.isStructEnd()) {
                progress.leave();
            }
        }
    }
}
