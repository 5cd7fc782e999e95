package dev.waybill.dashboard;

import java.util.List;
import java.util.Map;

/** What the server is to send. */
public interface DashboardResponse {
    int status();

    /** Add each of them. A name can come twice, and {@code Content-Length} is left to the server. */
    List<Map.Entry<String, String>> headers();

    /** The body itself, and not a copy. Leave it out of the answer to a HEAD. */
    byte[] body();
}
