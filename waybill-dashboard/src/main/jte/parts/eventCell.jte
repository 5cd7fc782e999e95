@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@param Frame frame
@param EventSummary event
<td class="main"><a class="strong" href="${frame.href(Links.event(event))}">${event.type().isEmpty() ? "No type" : event.type()}</a><small class="code">${event.id()}</small>@if(event.tenant() != null)<small>Tenant @template.parts.tenantLink(event.tenant())</small>@endif</td>
