package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Payloads for people and for programs. Neither form is parsed and written again, so every digit stays. */
public final class Payloads {

    private static final int HEX_SHOWN = 256;
    private static final int HEX_PER_LINE = 16;

    private Payloads() {}

    /** Sealed values say so, and bytes that are not text are shown in hexadecimal. */
    public static void show(Output out, byte[] payload) {
        Optional<String> text = text(SealedValues.display(payload));
        if (text.isPresent()) {
            out.block(text.get());
            return;
        }
        int shown = Math.min(payload.length, HEX_SHOWN);
        for (int from = 0; from < shown; from += HEX_PER_LINE) {
            out.block(HexFormat.ofDelimiter(" ").formatHex(payload, from, Math.min(shown, from + HEX_PER_LINE)));
        }
        if (shown < payload.length) {
            out.block("and " + Words.count(payload.length - shown, "byte") + " more");
        }
    }

    /** Exactly as it is stored, unless that could steer a terminal. */
    public static void write(Output out, byte[] payload) {
        if (out.terminal().interactive()) {
            show(out, payload);
        } else {
            out.bytes(payload);
        }
    }

    /** Adds {@code payload} or {@code payloadBase64}, as stored, and the places of its sealed values, or null if they are too long to list. */
    public static void addTo(Map<String, @Nullable Object> json, byte[] payload) {
        text(payload)
                .ifPresentOrElse(
                        text -> json.put("payload", text),
                        () -> json.put("payloadBase64", Base64.getEncoder().encodeToString(payload)));
        Finding sealed = SealedValues.find(payload);
        json.put(
                "sealed",
                sealed.pastLimit()
                        ? null
                        : sealed.values().stream().map(PayloadValue::pointer).toList());
    }

    private static Optional<String> text(byte[] payload) {
        try {
            return Optional.of(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(payload)).toString());
        } catch (CharacterCodingException notText) {
            return Optional.empty();
        }
    }
}
