package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.inbox.Locator;
import dev.waybill.internal.inbox.Part;
import dev.waybill.spi.Source;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages from outside into local events, once for each source and id. Ordinary listeners take over from there.
 *
 * <p>It reads CloudEvents, in binary and in structured mode, as they are. For other messages, say where the id and the
 * type are. A {@link Field} is looked at first, and the CloudEvents attribute is used where it finds nothing.
 */
public final class Inbox {

    private final String name;
    private final Map<Part, Locator> fields = new EnumMap<>(Part.class);
    private @Nullable Source transport;
    private boolean dropStale;

    /** Where in a message a value is. */
    public static final class Field {

        private final Locator locator;

        private Field(Locator.Kind kind, String text) {
            this.locator = new Locator(kind, text);
        }

        /** A transport header. If none has exactly this name, case is ignored. */
        public static Field header(String name) {
            return new Field(Locator.Kind.HEADER, Names.label("header name", name));
        }

        /** A string, number or boolean in a JSON body, such as {@code /order/id}. A number keeps its digits. */
        public static Field json(String pointer) {
            if (!required("JSON pointer", pointer).startsWith("/") || pointer.matches("(?s).*~(?![01]).*")) {
                throw new IllegalArgumentException("The JSON pointer " + Text.quote(pointer) + " is malformed."
                        + " Begin each name with a slash, as in /order/id, and write ~ as ~0 and / as ~1 within one.");
            }
            return new Field(Locator.Kind.JSON, pointer);
        }

        /** The same for every message. */
        public static Field constant(String text) {
            return new Field(Locator.Kind.CONSTANT, Names.identifier("constant", text));
        }
    }

    private Inbox(String name) {
        this.name = Names.label("inbox name", name);
    }

    public static Inbox named(String name) {
        return new Inbox(name);
    }

    /** Where its messages come from. The node starts and closes it. Without one, use {@link Waybill#intake}. */
    public Inbox from(Source source) {
        if (transport != null) {
            throw new IllegalArgumentException(
                    "The inbox " + name + " already reads from a source. Give each source an inbox of its own.");
        }
        transport = required("source", source);
        return this;
    }

    /**
     * Drops a message, on record, unless it is newer than all that this inbox has had for its source and key. It suits
     * events that carry the whole state. For deltas it is wrong, because a late one would be lost.
     */
    public Inbox dropStale() {
        dropStale = true;
        return this;
    }

    /** The id, which must differ between the events of one source and stay the same on redelivery. */
    public Inbox id(Field field) {
        if (required("field", field).locator.kind() == Locator.Kind.CONSTANT) {
            throw new IllegalArgumentException("The inbox " + name + " has a constant id, so every message after the"
                    + " first would be dropped as a repeat. Take the id from a header or a JSON field.");
        }
        return field(Part.ID, field);
    }

    public Inbox type(Field field) {
        if (required("field", field).locator.kind() == Locator.Kind.CONSTANT) {
            Names.eventType(field.locator.text());
        }
        return field(Part.TYPE, field);
    }

    /** The key. A message without one has no order. */
    public Inbox key(Field field) {
        return field(Part.KEY, field);
    }

    /** The sender's version of the key: a whole number. */
    public Inbox version(Field field) {
        return field(Part.VERSION, field);
    }

    /** The sender. The default is {@code /inbox/} and this inbox's name. */
    public Inbox source(Field field) {
        return field(Part.SOURCE, field);
    }

    /** When it happened: RFC 3339 text, or seconds or milliseconds since 1970. The default is when it is stored. */
    public Inbox time(Field field) {
        return field(Part.TIME, field);
    }

    /**
     * Gives each event the tenant that its sender names in the attribute {@code tenantid}. Do so only if every sender may
     * act for every tenant. Otherwise the event has no tenant, and that attribute only keeps ids and keys apart.
     */
    public Inbox trustTenant() {
        return tenant(Field.header("ce-tenantid"));
    }

    /** Like {@link #trustTenant}, for a tenant that is found here. The attribute is not trusted in its place. */
    public Inbox tenant(Field field) {
        if (required("field", field).locator.kind() == Locator.Kind.CONSTANT) {
            Names.tenant(field.locator.text());
        }
        return field(Part.TENANT, field);
    }

    InboxSettings toSettings() {
        return new InboxSettings(name, transport, dropStale, Map.copyOf(fields));
    }

    private Inbox field(Part part, Field field) {
        fields.put(part, required("field", field).locator);
        return this;
    }
}
