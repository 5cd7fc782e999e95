package dev.waybill.spring.internal;

import dev.waybill.Waybill;
import org.springframework.beans.factory.ObjectProvider;

/** The bean behind the starter's own {@link Waybill}. It is absent if the application declares another. */
public interface StartersNode {

    /** False if a test has replaced the node, or keeps it in memory. */
    boolean hasTables();

    /** Whether the node can seal values. Asking makes the node. */
    boolean hasKeyring();

    /** Whether there is a status to report. A mock that has replaced the starter's bean is not called to find out. */
    static boolean hasStatus(ObjectProvider<StartersNode> starters, Waybill bean) {
        StartersNode node = starters.getIfAvailable();
        try {
            return node == null ? bean.operations() != null : node.hasTables();
        } catch (UnsupportedOperationException ofAFake) {
            return false;
        }
    }
}
