package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.prf.Prf;
import com.google.crypto.tink.prf.PrfSet;
import java.text.Normalizer;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** An entry is {@code <key id>:<HMAC in base64url>}. Entries are stored, so how they are made never changes. */
final class BlindIndex {

    private static final int BYTES = 32;
    private static final Pattern WHITE_SPACE = Pattern.compile("\\p{IsWhite_Space}+");

    private final Map<Integer, Prf> byId;
    private final int primary;

    BlindIndex(KeysetHandle keyset) {
        PrfSet all = Crypto.surely(() -> keyset.getPrimitive(RegistryConfiguration.get(), PrfSet.class));
        byId = new TreeMap<>(Crypto.surely(all::getPrfs));
        primary = all.getPrimaryId();
    }

    String primary(String field, String value) {
        return entry(primary, input(field, value));
    }

    List<String> all(String field, String value) {
        byte[] input = input(field, value);
        return byId.keySet().stream().map(id -> entry(id, input)).toList();
    }

    private static byte[] input(String field, String value) {
        String folded = Normalizer.normalize(value, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return String.join(
                        "\0",
                        "waybill-index",
                        field,
                        WHITE_SPACE.matcher(folded).replaceAll(""))
                .getBytes(UTF_8);
    }

    private String entry(int id, byte[] input) {
        byte[] digest = Crypto.surely(() -> Objects.requireNonNull(byId.get(id)).compute(input, BYTES));
        return Integer.toUnsignedString(id)
                + ':'
                + Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
    }
}
