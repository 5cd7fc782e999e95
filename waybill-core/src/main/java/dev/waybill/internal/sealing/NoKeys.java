package dev.waybill.internal.sealing;

/** Sensitive values are in the clear, and the node cannot seal them. */
public final class NoKeys extends IllegalStateException {

    NoKeys(String type) {
        super("Events of the type " + type + " have sensitive fields, and this node has no keyring to seal them with."
                + " Give it one with the builder's schemas(), or the setting keyring.");
    }
}
