package dev.waybill.internal.sequencing;

import java.util.UUID;

/** What nodes tell each other: a word, then the sender. A word from a later release is taken as a call to survey. */
public final class Messages {

    private static final String EVENTS = "events";

    private final String sender = " " + UUID.randomUUID();

    String events() {
        return EVENTS + sender;
    }

    String survey() {
        return "survey" + sender;
    }

    boolean isOwn(String message) {
        return message.endsWith(sender);
    }

    static Agenda.Task taskFor(String message) {
        return message.startsWith(EVENTS) ? Agenda.Task.PASS : Agenda.Task.SURVEY;
    }
}
