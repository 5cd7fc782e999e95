package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.GuardedResponse;
import dev.waybill.SealException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.RequestStore.Response;
import dev.waybill.spi.Sealer;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of an API response: a line with the status, one for each header's value, an empty line, and the body.
 * With a keyring all of that is one envelope, bound to its request's row.
 */
public record StoredResponses(@Nullable Sealer sealer) {

    /** A cookie is a credential of one session, and the others describe one transmission. */
    private static final Set<String> LEFT_OUT =
            Set.of("set-cookie", "date", "connection", "keep-alive", "content-length", "transfer-encoding");

    public Response write(String requestId, GuardedResponse response) {
        StringBuilder head = new StringBuilder().append(response.status()).append('\n');
        response.headers().forEach((name, values) -> {
            if (!LEFT_OUT.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> head.append(name + ':' + value + '\n'));
            }
        });
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        plain.writeBytes(head.append('\n').toString().getBytes(UTF_8));
        plain.writeBytes(response.body());
        if (sealer == null) {
            return new Response(plain.toByteArray(), null);
        }
        String envelope = sealer.seal(plain.toByteArray(), context(requestId));
        return new Response(
                envelope.getBytes(UTF_8), SealedValues.keyId(envelope).orElseThrow());
    }

    public GuardedResponse read(String requestId, Response stored) {
        byte[] plain = open(requestId, stored);
        int end = new String(plain, ISO_8859_1).indexOf("\n\n");
        String[] lines = new String(plain, 0, end, UTF_8).split("\n", -1);
        GuardedResponse response = GuardedResponse.of(Integer.parseInt(lines[0]));
        for (int i = 1; i < lines.length; i++) {
            String[] header = lines[i].split(":", 2);
            response = response.withHeader(header[0], header[1]);
        }
        return response.withBody(Arrays.copyOfRange(plain, end + 2, plain.length));
    }

    /** Throws a {@link SealException} if it is sealed and does not open. */
    public byte[] open(String requestId, Response stored) {
        if (stored.keyId() == null) {
            return stored.bytes();
        }
        if (sealer == null) {
            throw new SealException("This request's stored response is sealed with the key " + stored.keyId()
                    + ", and this node has no keyring.");
        }
        return sealer.open(new String(stored.bytes(), UTF_8), context(requestId));
    }

    private static byte[] context(String requestId) {
        return ("waybill-response\0" + requestId).getBytes(UTF_8);
    }
}
