package dev.waybill.payloads.guide

import dev.waybill.EventKey
import dev.waybill.EventType
import dev.waybill.Waybill
import dev.waybill.WaybillBuilder
import java.math.BigDecimal
import java.sql.Connection

@EventType("invoice.paid")
data class InvoicePaid(
    @EventKey val invoiceId: String,
    val amount: BigDecimal,
    val currency: String = "EUR",
    val reference: String? = null,
)

sealed interface AccountEvent {
    @EventType("account.credited")
    data class Credited(@EventKey val account: String, val cents: Long) : AccountEvent

    @EventType("account.closed")
    data class Closed(@EventKey val account: String) : AccountEvent
}

/** The examples of the manual's page on Kotlin. Their effects go to the table `effect`. */
object Guide {
    private val journal = Books
    private val invoices = Books
    private val balances = Books

    @JvmStatic
    fun listen(builder: WaybillBuilder) {
        builder.listener("ledger", InvoicePaid::class.java) { event, tx ->
            journal.post(tx.connection(), event.payload())
        }
        builder.listener("balances", AccountEvent::class.java) { event, tx ->
            when (val change = event.payload()) {
                is AccountEvent.Credited -> balances.add(tx.connection(), change.account, change.cents)
                is AccountEvent.Closed -> balances.close(tx.connection(), change.account)
            }
        }
    }

    @JvmStatic
    fun pay(waybill: Waybill, id: String, amount: BigDecimal) {
        waybill.inTransaction<Exception> { tx ->
            invoices.markPaid(tx.connection(), id)
            tx.publish(InvoicePaid(id, amount))
        }
    }
}

private object Books {
    fun markPaid(connection: Connection, id: String) = write(connection, "paid $id")

    fun post(connection: Connection, paid: InvoicePaid) =
        write(connection, "posted ${paid.invoiceId} ${paid.amount} ${paid.currency} ${paid.reference}")

    fun add(connection: Connection, account: String, cents: Long) = write(connection, "added $cents to $account")

    fun close(connection: Connection, account: String) = write(connection, "closed $account")

    private fun write(connection: Connection, what: String) =
        connection.prepareStatement("INSERT INTO effect (what) VALUES (?)").use {
            it.setString(1, what)
            it.executeUpdate()
        }
}
