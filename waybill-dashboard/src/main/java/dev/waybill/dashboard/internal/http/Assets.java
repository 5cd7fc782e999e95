package dev.waybill.dashboard.internal.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The style sheet, the script and the icon. Their links change with their content, so browsers keep them. */
public final class Assets {
    private static final Map<String, Reply> ALL = Map.of(
            "waybill.css", load("text/css", "theme.css", "layout.css", "controls.css", "tables.css", "figures.css"),
            "waybill.js", load("text/javascript", "waybill.js"),
            "waybill.svg", load("image/svg+xml", "waybill.svg"));

    private Assets() {}

    public static Optional<Reply> find(String name) {
        return Optional.ofNullable(ALL.get(name));
    }

    public static String link(String name) {
        return name + "?v="
                + Integer.toHexString(Arrays.hashCode(find(name).orElseThrow().body()));
    }

    private static Reply load(String type, String... files) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (String file : files) {
            try (InputStream in = Assets.class.getResourceAsStream("/dev/waybill/dashboard/assets/" + file)) {
                Objects.requireNonNull(in, file).transferTo(joined);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Reply(200, type + "; charset=utf-8", joined.toByteArray())
                .with("Cache-Control", "private, max-age=31536000, immutable");
    }
}
