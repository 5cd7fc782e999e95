package dev.waybill.internal.subjects;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SubjectKeys;
import dev.waybill.internal.check.Text;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@link SubjectKeys} of a node.
 *
 * @param keys gives those of the database that this thread's tenant is in, for a connection or for null
 */
public record StoredSubjectKeys(
        Function<@Nullable Connection, Keys> keys,
        Supplier<String> tenant,
        @Nullable Connection connection) implements SubjectKeys {

    @Override
    public SubjectKeys in(Connection given) {
        return new StoredSubjectKeys(keys, tenant, required("connection", given));
    }

    @Override
    public String seal(String subject, String value, String context) {
        if (required("subject", subject).isBlank()) {
            throw new IllegalArgumentException("The subject is blank, and so is nobody.");
        }
        return keys.apply(connection)
                .seal(new SubjectId(tenant.get(), subject), utf8("value", value), utf8("context", context));
    }

    @Override
    public Optional<String> open(String envelope, String context) {
        return Optional.ofNullable(
                        keys.apply(connection).open(required("envelope", envelope), utf8("context", context)))
                .map(value -> new String(value, UTF_8));
    }

    private static byte[] utf8(String what, String text) {
        return Text.toUtf8(what, text);
    }
}
