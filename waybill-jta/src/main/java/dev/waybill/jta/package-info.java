/** Publishing and listeners in Jakarta Transactions. Start at {@link dev.waybill.jta.JtaTransactions}. */
@NullMarked
package dev.waybill.jta;

import org.jspecify.annotations.NullMarked;
