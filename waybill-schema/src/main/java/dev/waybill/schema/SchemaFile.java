package dev.waybill.schema;

import dev.waybill.SetupException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One file of schemas.
 *
 * @param path within its folder, with forward slashes
 * @param label what errors call it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SchemaFile(String path, String label, byte[] content) {

    private static final Pattern NAME = Pattern.compile("(?i)([^/]+?)(\\.schema)?\\.json");

    /** The event type that its name stands for, or null in a subfolder. */
    @Nullable
    String type() {
        Matcher name = NAME.matcher(path);
        return name.matches() ? name.group(1) : null;
    }

    SetupException mistake(String problem) {
        return new SetupException(label + " " + problem);
    }
}
