package dev.waybill.internal.background;

import java.util.function.LongSupplier;

/** Where one database's background work runs: on threads of its own, or on those that tenants' databases share. */
public interface Threading {

    Loop loop(String job, LongSupplier step);

    /** For the runs of lanes. Its caller bounds how many there are. */
    Pool forLanes();

    /** For external calls. Its caller bounds how many there are. */
    Pool forCalls();
}
