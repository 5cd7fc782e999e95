package dev.waybill.internal.check;

import dev.waybill.SetupException;

/** A refusal to start whose remedy a framework can put in its own terms, where it has properties in place of a builder. */
public final class SetupMistake extends SetupException {

    /** What is wrong. */
    public enum Kind {
        POOL_TOO_SMALL,
        NO_SCHEMA,
        NOT_MIGRATED,
        NO_KEYRING,
        /** For a listener, which could also do without. */
        NO_KEYRING_TO_OPEN,
        START_UNDECIDED
    }

    public final Kind kind;
    public final String problem;

    /** The subscription that it is about, or empty. */
    public final String subscription;

    public SetupMistake(Kind kind, String problem, String remedy) {
        this(kind, "", problem, remedy);
    }

    public SetupMistake(Kind kind, String subscription, String problem, String remedy) {
        super(problem + " " + remedy);
        this.kind = kind;
        this.problem = problem;
        this.subscription = subscription;
    }
}
