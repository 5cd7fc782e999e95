package dev.waybill.spi;

import dev.waybill.internal.fields.SensitiveFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What payloads must look like, and what in them is sealed. {@code waybill-schema} has the implementation. */
@InternalApi
@SuppressWarnings("exports")
public interface PayloadRules {

    /** Whether there is a schema for this event type. */
    boolean covers(String type);

    /**
     * How a JSON payload breaks its type's schema.
     *
     * @param unseen JSON Pointers to values that are sealed or erased, and so pass every rule
     */
    List<Violation> violations(String type, byte[] payload, Set<String> unseen);

    /** For each type that has any. */
    Map<String, SensitiveFields> sensitiveFields();

    /** The rules of a type's schema with none left out, so that each member that it declares has one. */
    List<SensitiveFields.Rule> outline(String type);

    /** Absent on a node that only relays. */
    Optional<Sealer> sealer();

    /**
     * One broken rule.
     *
     * @param pointer a JSON Pointer into the payload
     * @param rule what the schema demands. It quotes nothing from the payload.
     */
    @InternalApi
    record Violation(String pointer, String rule) {}
}
