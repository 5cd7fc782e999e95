package dev.waybill.internal.event;

import dev.waybill.EventKey;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.classes.Members;
import java.lang.reflect.AccessibleObject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Finds the member of a payload class that is marked {@link EventKey}. */
public final class KeyMember {

    private KeyMember() {}

    public static Optional<Member> of(Class<?> payloadClass) {
        List<Member> marked = Members.of(payloadClass).all().stream()
                .filter(member -> member.has(EventKey.class))
                .toList();
        if (marked.size() > 1) {
            throw new IllegalArgumentException(payloadClass.getName() + " marks "
                    + marked.stream().map(Member::name).sorted().toList()
                    + " with @EventKey. Mark one member, such as a method that joins them.");
        }
        return marked.stream().findFirst();
    }

    static Optional<Function<Object, ?>> readerFor(Class<?> payloadClass) {
        return of(payloadClass).map(member -> {
            AccessibleObject source =
                    member.getter() != null ? member.getter() : Objects.requireNonNull(member.field());
            if (!source.trySetAccessible()) {
                throw new IllegalArgumentException(
                        "Waybill cannot read the key of " + payloadClass.getName()
                                + ". Open its package to the module dev.waybill, or give the key with the builder's eventType().");
            }
            return payload -> Member.read(source, payload);
        });
    }
}
