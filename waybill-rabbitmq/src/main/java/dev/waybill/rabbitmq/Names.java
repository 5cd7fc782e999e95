package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Names for what Waybill declares beside a queue of the user's. All nodes must agree on them, so they never change. */
final class Names {

    private Names() {}

    /** It begins with the queue's name where that fits, so that a permission for a prefix covers it. */
    static String beside(String queue, String purpose) {
        String suffix = ".waybill-" + purpose;
        boolean fits = (queue + suffix).getBytes(UTF_8).length <= Checks.SHORT_STRING_BYTES;
        return (fits && !queue.startsWith("amq.") ? queue : UUID.nameUUIDFromBytes(queue.getBytes(UTF_8))) + suffix;
    }
}
