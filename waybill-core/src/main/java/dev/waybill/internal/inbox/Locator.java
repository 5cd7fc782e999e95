package dev.waybill.internal.inbox;

/**
 * Where in a message a value is.
 *
 * @param text a header's name, a JSON pointer, or the value itself
 */
public record Locator(Kind kind, String text) {

    public enum Kind {
        HEADER,
        JSON,
        CONSTANT
    }
}
