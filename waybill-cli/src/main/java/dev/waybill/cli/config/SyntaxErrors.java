package dev.waybill.cli.config;

import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** The parser's errors in other words. Its own quote the text, and a password with a stray character is a likely cause. */
final class SyntaxErrors {

    static final String BACKSLASH = "In double quotes, a backslash begins an escape. Use single quotes.";

    private static final char NO_BREAK_SPACE = 0xA0;

    private SyntaxErrors() {}

    static int line(YAMLException error, String text) {
        if (error instanceof ReaderException unreadable) {
            return lineAt(text.indexOf(unreadable.getCodePoint()), text);
        }
        if (error instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
            // An open quote or a name without its colon is noticed only further down.
            boolean noticedLate = marked.getContextMark() != null
                    && String.valueOf(marked.getContext()).matches(".*(quoted scalar|simple key)");
            return (noticedLate ? marked.getContextMark() : marked.getProblemMark()).getLine() + 1;
        }
        return Mistakes.NO_LINE;
    }

    static String explain(YAMLException error, String text) {
        if (error instanceof ReaderException) {
            return "There is a control character here. Save the file as plain text in UTF-8.";
        }
        if (!(error instanceof MarkedYAMLException marked)) {
            return "The file nests too deeply, or has too many aliases.";
        }
        int pasted = text.indexOf(NO_BREAK_SPACE);
        return "This is not valid YAML. "
                + (pasted < 0
                        ? ""
                        : "Line " + lineAt(pasted, text) + " has a no-break space, which is no space to YAML. ")
                + advice(marked.getContext() + ": " + marked.getProblem());
    }

    private static int lineAt(int index, String text) {
        return (int) text.substring(0, index + 1).lines().count();
    }

    private static String advice(String said) {
        if (said.contains("(TAB)")) {
            return "Indent with spaces, not tabs.";
        }
        if (said.contains("cannot start any token")) {
            return "Nothing may begin with @, % or a backtick. Put quotes around a value that begins with punctuation,"
                    + " and remove a line that is no setting.";
        }
        if (said.contains("alias")) {
            return "A * begins an alias, and no anchor has this name. If it is a value, put quotes around it.";
        }
        if (said.contains("escape")) {
            return BACKSLASH;
        }
        if (said.contains("quoted scalar")) {
            return "A quote opens here and does not close.";
        }
        if (said.contains("simple key")) {
            return "A name needs a colon and a space after it.";
        }
        if (said.contains("flow")) {
            return said.contains("got {")
                    ? "Inside { } and [ ], put quotes around a value that has braces, such as \"${NAME}\"."
                    : "A comma or a closing bracket is missing, here or above.";
        }
        return "Check the indentation, and put quotes around a value that begins with punctuation or holds a colon.";
    }
}
