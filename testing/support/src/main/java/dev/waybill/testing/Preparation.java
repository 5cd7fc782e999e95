package dev.waybill.testing;

/** Sets a database up, as by migrating it. A server does so once or twice for each instance, and copies the result. */
public interface Preparation {

    void applyTo(TestDatabase database);
}
