package dev.waybill.spi;

import java.util.Map;
import java.util.OptionalLong;

/**
 * How far a {@link Source} has read, kept in the database with its inbox and never pruned. With these, a source can
 * tell a broker that has forgotten it from one that it never read. Each call is a transaction, and throws a {@link
 * dev.waybill.WaybillException} if the database fails.
 */
public interface Checkpoints {

    /** The position last saved under this name. */
    OptionalLong find(String name);

    /** Replaces the positions of these names, also by lower ones. */
    void save(Map<String, Long> positions);
}
