package dev.waybill.internal.sealing;

import dev.waybill.PermanentFailure;

/** A stored payload breaks its schema. The message quotes nothing sensitive. */
final class InvalidPayload extends PermanentFailure {

    InvalidPayload(String problem) {
        super(
                problem
                        + " Mend the schema and retry, or skip it. An older version can keep its own, as <type>@<version>.json.");
    }
}
