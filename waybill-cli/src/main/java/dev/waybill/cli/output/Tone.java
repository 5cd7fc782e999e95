package dev.waybill.cli.output;

/** What a piece of text means, where there is colour to show it. The words always say it too. */
public enum Tone {
    PLAIN(""),
    STRONG("1"),
    QUIET("2"),
    GOOD("32"),
    WARY("33"),
    BAD("1;31"),
    COMMAND("36");

    private final String code;

    Tone(String code) {
        this.code = code;
    }

    public Styled of(String text) {
        return new Styled(text, this);
    }

    String paint(String text) {
        return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
    }

    /** Text that is not escaped yet, with its tone. */
    public record Styled(String text, Tone tone) {

        static Styled of(Object piece) {
            return piece instanceof Styled styled ? styled : PLAIN.of(piece.toString());
        }
    }
}
