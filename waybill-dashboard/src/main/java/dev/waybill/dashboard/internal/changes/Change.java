package dev.waybill.dashboard.internal.changes;

import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.Set;

/** Something that an operator can do. A GET of its address is the preview, and a POST makes it. */
public abstract class Change {
    public abstract Set<String> parameters();

    /** Changes nothing. */
    public abstract Preview preview(Visit visit);

    abstract Done make(Visit visit);

    public final Done makeAs(Visitor visitor, Visit visit) {
        requireAllowed(visitor);
        try {
            return make(visit);
        } finally {
            visit.readings().outdate();
        }
    }

    public static void requireAllowed(Visitor visitor) {
        if (visitor.readOnly()) {
            throw new Refusal(
                    403, "The dashboard is read-only", "You may look at everything here, and change nothing.");
        }
    }
}
