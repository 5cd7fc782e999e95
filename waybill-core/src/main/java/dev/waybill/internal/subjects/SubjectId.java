package dev.waybill.internal.subjects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.Names;
import dev.waybill.spi.Sealer;
import java.util.HexFormat;
import java.util.List;

/**
 * One person. The id may be sensitive, so it is never shown.
 *
 * @param tenant empty for none
 */
public record SubjectId(String tenant, String id) {

    private static final String FIELD = "~subject";

    public SubjectId {
        Names.identifier("subject", id);
    }

    /** What its keys are found by: one entry under each index key. */
    public List<String> entries(Sealer keyring) {
        return keyring.indexes(FIELD, exact());
    }

    String entry(Sealer keyring) {
        return keyring.index(FIELD, exact());
    }

    byte[] bytes() {
        return (tenant + '\0' + id).getBytes(UTF_8);
    }

    static SubjectId read(byte[] bytes, int from) {
        String[] parts = new String(bytes, from, bytes.length - from, UTF_8).split("\0", 2);
        return new SubjectId(parts[0], parts[1]);
    }

    /** The index ignores case and spaces, and ids that differ only so are different people's. */
    private String exact() {
        return HexFormat.of().formatHex(bytes());
    }

    @Override
    public String toString() {
        return "one subject";
    }
}
