@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Links
@param EventSummary event
<td class="main"><a class="strong" href="${Links.event(event).href()}">${event.type()}</a><small class="code">${event.id()}</small></td>
