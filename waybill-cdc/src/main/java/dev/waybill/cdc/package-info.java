/** Wake-ups from PostgreSQL's WAL, and from the binlog of MySQL and MariaDB. */
@NullMarked
package dev.waybill.cdc;

import org.jspecify.annotations.NullMarked;
