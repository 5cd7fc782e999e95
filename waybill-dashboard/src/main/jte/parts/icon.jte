@import dev.waybill.dashboard.internal.show.Icon
@param Icon icon
<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="${icon.path()}"/></svg>
