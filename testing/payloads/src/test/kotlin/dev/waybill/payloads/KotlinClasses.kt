package dev.waybill.payloads

import dev.waybill.EventKey
import dev.waybill.EventType
import dev.waybill.Sensitive

/** Each mark is on a constructor's parameter, a field or a getter, as its use-site target says. */
@EventType("customer.joined")
data class Joined(
    @EventKey val id: String,
    @Sensitive(blindIndex = true) val email: String,
    @field:Sensitive val name: String,
    @get:Sensitive val taxId: String,
    @Sensitive val isPregnant: Boolean,
    val plan: String,
) {
    val greeting: String
        get() = "Dear $name"
}

data class Priced(val cents: Long, val retries: Int = 0, val note: String?, val currency: String = "EUR")

sealed interface Parcel {
    @EventType("parcel.sent")
    data class Sent(@EventKey val id: String, val grams: Int) : Parcel

    @EventType("parcel.lost")
    data class Lost(@EventKey val id: String) : Parcel

    @EventType("parcel.counted")
    object Counted : Parcel
}
