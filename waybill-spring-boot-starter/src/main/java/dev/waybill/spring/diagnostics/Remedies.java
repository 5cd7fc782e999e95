package dev.waybill.spring.diagnostics;

import dev.waybill.internal.check.SetupMistake;

/** What to do about a refusal, for an application that has properties and annotations instead of a builder. */
final class Remedies {

    private Remedies() {}

    static String of(SetupMistake mistake) {
        return switch (mistake.kind) {
            case POOL_TOO_SMALL ->
                "Lower waybill.max-connections, or raise spring.datasource.hikari.maximum-pool-size.";
            case NO_SCHEMA -> "Name one that this role may use with waybill.schema.";
            case NOT_MIGRATED ->
                "Run `waybill migrate` as a role that may change the schema, or put the SQL from"
                        + " `waybill migrate --print` among your Flyway or Liquibase migrations. Waybill migrates by itself"
                        + " if its role may, and waybill.validate-only is off.";
            case NO_KEYRING -> "Add waybill-schema, and set waybill.keyring.";
            case NO_KEYRING_TO_OPEN -> "Set waybill.keyring, or the listener's keepSealed.";
            case START_UNDECIDED -> start(mistake.subscription);
        };
    }

    private static String start(String name) {
        String key = name.matches("[\\w-]+") ? "." + name : "[" + name + "]";
        return "Choose where it starts: beginning, now, or a time such as 2026-01-31T09:00:00Z. Set that as startFrom in"
                + " the listener's annotation or, for a relay, as waybill.subscriptions" + key + ".start-from."
                + " If it was only renamed, set formerly to the old name instead.";
    }
}
