package dev.waybill.dashboard.internal.http;

/** Ends a request with a status, and words for whoever made it. */
public final class Refusal extends RuntimeException {
    private final int status;
    private final String title;
    private final String explanation;

    public Refusal(int status, String title, String explanation) {
        super(explanation, null, false, false);
        this.status = status;
        this.title = title;
        this.explanation = explanation;
    }

    public static Refusal bad(String explanation) {
        return new Refusal(400, "That cannot be done as asked", explanation);
    }

    public static Refusal missing(String title, String explanation) {
        return new Refusal(404, title, explanation);
    }

    public int status() {
        return status;
    }

    public String title() {
        return title;
    }

    public String explanation() {
        return explanation;
    }
}
