package dev.waybill.internal.check;

import java.util.List;

/** An event type in which a part that is {@code *} stands for one or more whole parts. */
public final class TypePattern {

    private final String text;
    /** The text between the stars. */
    private final List<String> pieces;

    private TypePattern(String text) {
        this.text = text;
        this.pieces = List.of(text.split("\\*", -1));
    }

    public static TypePattern parse(String text) {
        for (String part : Names.identifier("type pattern", text).split("\\.", -1)) {
            if (!part.equals("*") && !Names.isTypePart(part)) {
                throw new IllegalArgumentException("The type pattern " + Text.quote(text) + " is malformed. Join parts"
                        + " with single dots, without spaces, and use * only as a whole part, as in sales.invoice.*");
            }
        }
        return new TypePattern(text);
    }

    public String text() {
        return text;
    }

    public boolean isExact() {
        return pieces.size() == 1;
    }

    /** Types have no empty parts, so a star between dots cannot match nothing, and plain wildcard matching will do. */
    public boolean matches(String type) {
        if (isExact()) {
            return text.equals(type);
        }
        if (!type.startsWith(pieces.get(0))) {
            return false;
        }
        int matched = pieces.get(0).length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            int at = type.indexOf(piece, matched);
            if (at < 0) {
                return false;
            }
            matched = at + piece.length();
        }
        String end = pieces.get(pieces.size() - 1);
        return type.length() - end.length() >= matched && type.endsWith(end);
    }
}
