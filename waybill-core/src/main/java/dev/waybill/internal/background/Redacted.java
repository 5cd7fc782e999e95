package dev.waybill.internal.background;

import java.util.List;

/**
 * Stands in for an error from code that had sensitive values. Whoever prints it sees none of them, because the original
 * is not its cause. {@link ErrorText#causes} sees through it.
 */
public final class Redacted extends Exception {

    final transient Throwable original;
    final transient Redaction redaction;

    public Redacted(Throwable original, List<String> sensitive) {
        super(null, null, false, true);
        this.original = original;
        this.redaction = new Redaction(sensitive);
        setStackTrace(original.getStackTrace());
    }

    @Override
    public String getMessage() {
        return ErrorText.brief(this);
    }
}
