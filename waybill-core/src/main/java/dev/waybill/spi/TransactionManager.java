package dev.waybill.spi;

/** Runs transactional listeners in the transactions of the application's own framework. */
public interface TransactionManager {}
