@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@param Frame frame
@param EventSummary event
@if(event.key() == null)
  <span class="faint">no key</span>
@else
  <a class="code" href="${frame.href(Links.key(event.key()).inTenant(event.tenant()))}">${event.key()}</a>
  @if(event.version() > 0)<span class="faint">v${event.version()}</span>@endif
@endif
