@import dev.waybill.dashboard.internal.show.Badge
@param Badge badge
<span class="badge ${badge.tone()}">${badge.word()}</span>
