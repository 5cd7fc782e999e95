package dev.waybill.cli;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whose events a command is about. */
public final class TenantOption {

    @Option(
            names = "--tenant",
            paramLabel = "NAME",
            order = 80,
            description = "For this tenant alone. An empty name stands for the events that have none.")
    private @Nullable String name;

    /** Null for every tenant, and empty for none. */
    public @Nullable String name() {
        return name;
    }

    public Operations narrow(Operations operations) {
        return name == null ? operations : operations.forTenant(name);
    }

    public Person narrow(Person person) {
        return name == null ? person : person.inTenant(name);
    }

    /** A remark if the name may be mistyped. No index has the tenant, so it makes do with one bounded search. */
    Optional<String> doubt(Operations narrowed) {
        if (name == null || name.isEmpty()) {
            return Optional.empty();
        }
        EventPage newest = narrowed.events(EventSearch.all().limit(1));
        if (!newest.events().isEmpty() || !narrowed.setAside(0, 1).isEmpty()) {
            return Optional.empty();
        }
        Instant reached = newest.reached();
        return Optional.of("The log has no event of the tenant " + name
                + (reached == null ? "" : " since " + Words.time(reached) + ", and older ones were not searched")
                + ". Check the name, and that this is the tenant's database.");
    }

    /** Such as " for the tenant acme", or nothing. */
    public String phrase() {
        return phrase(name);
    }

    public static String phrase(@Nullable String tenant) {
        if (tenant == null) {
            return "";
        }
        return tenant.isEmpty() ? " outside all tenants" : " for the tenant " + tenant;
    }

    /** A sentence for a question, after a space, or nothing. */
    public String reach() {
        return name == null ? "" : " This is only" + phrase() + ".";
    }

    /** The option for a suggested command, after a space, or nothing. A name must not pass for an option. */
    public static String asArgument(@Nullable String tenant) {
        return tenant == null ? "" : " --tenant" + (tenant.startsWith("-") ? "=" : " ") + Escape.word(tenant);
    }
}
