package dev.waybill.internal.inbox;

/** What an inbox needs to know about a message. */
public enum Part {
    ID("id"),
    SOURCE("source"),
    TYPE("type"),
    KEY("partitionkey"),
    VERSION("keyversion"),
    TIME("time"),
    TENANT("tenantid");

    /** The CloudEvents attribute that has it. */
    final String attribute;

    Part(String attribute) {
        this.attribute = attribute;
    }
}
