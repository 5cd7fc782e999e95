package dev.waybill.spring.config;

import org.jspecify.annotations.Nullable;

/**
 * Wake-ups from the WAL or the binlog.
 *
 * @param enabled Whether to follow the WAL or the binlog. Default: true if anything under waybill.cdc is set. Needs
 *     waybill-cdc.
 * @param url JDBC URL that leads straight to the primary. Default: the DataSource's.
 * @param user User that may replicate. Default: the DataSource's.
 * @param password Password of that user.
 */
record CdcProperties(
        @Nullable Boolean enabled,
        @Nullable String url,
        @Nullable String user,
        @Nullable String password) {}
