@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Links
@param EventSummary event
@if(event.key() == null)
  <span class="faint">no key</span>
@else
  <a class="code" href="${Links.key(event.key()).href()}">${event.key()}</a>
  @if(event.version() > 0)<span class="faint">v${event.version()}</span>@endif
@endif
