package dev.waybill.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.waybill.internal.classes.Introspection;
import dev.waybill.internal.classes.ObjectCheck;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an object as Jackson does, while an {@link ObjectCheck} watches its tokens. */
final class CheckedObject extends DelegatingDeserializer {

    final transient Introspection.Reading reading;
    private final transient Introspection introspection;

    /** Made at its first use, because it asks for other classes' deserialisers. */
    private transient volatile @Nullable ObjectCheck check;

    CheckedObject(JsonDeserializer<?> bean, Introspection.Reading reading, Introspection introspection) {
        super(bean);
        this.reading = reading;
        this.introspection = introspection;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> bean) {
        // The field that holds it may have it ignore some properties.
        Set<Object> lost = new HashSet<>(_delegatee.getKnownPropertyNames());
        lost.removeAll(bean.getKnownPropertyNames());
        return new CheckedObject(bean, reading.only(name -> !lost.contains(name)), introspection);
    }

    /** Its fields are among its owner's, whose check expects them. */
    @Override
    @SuppressWarnings("unchecked") // Jackson's own signature leaves no choice.
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        return (JsonDeserializer<Object>) _delegatee.unwrappingDeserializer(names);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        // After a subtype's name, the parser is inside the object already.
        JsonToken first = parser.currentToken();
        if (first != JsonToken.START_OBJECT && first != JsonToken.FIELD_NAME && first != JsonToken.END_OBJECT) {
            return super.deserialize(parser, context);
        }
        ObjectCheck known = check;
        if (known == null) {
            known = new ObjectCheck(reading, introspection);
            check = known;
        }
        Watch watch = new Watch(parser, known.begin());
        Object read;
        try {
            read = super.deserialize(watch, context);
        } catch (JsonMappingException e) {
            watch.requireFit(null);
            throw e;
        }
        watch.requireFit(read);
        return read == null ? null : known.canonical(read);
    }

    private static final class Watch extends JsonParserDelegate {

        private final ObjectCheck.Progress progress;
        private boolean opened;

        Watch(JsonParser parser, ObjectCheck.Progress progress) throws IOException {
            super(parser);
            this.progress = progress;
            if (!parser.hasToken(JsonToken.START_OBJECT)) {
                note(parser.currentToken());
            }
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            // A value can be skipped or read whole without passing through here.
            if (opened && !isExpectedStartObjectToken() && !isExpectedStartArrayToken()) {
                progress.leave();
            }
            JsonToken token = delegate.nextToken();
            note(token);
            return token;
        }

        @Override
        public @Nullable JsonToken nextValue() throws IOException {
            JsonToken token = nextToken();
            return token == JsonToken.FIELD_NAME ? nextToken() : token;
        }

        void requireFit(@Nullable Object read) throws JsonMappingException {
            String problem = progress.problem(read).orElse(null);
            if (problem != null) {
                throw JsonMappingException.from(this, problem);
            }
        }

        private void note(@Nullable JsonToken token) throws IOException {
            opened = token != null && token.isStructStart();
            if (opened) {
                progress.enter();
            } else if (token == JsonToken.FIELD_NAME) {
                progress.name(currentName());
            } else if (token == JsonToken.VALUE_NULL) {
                progress.nullValue();
            } else if (token != null && token.isStructEnd()) {
                progress.leave();
            }
        }
    }
}
