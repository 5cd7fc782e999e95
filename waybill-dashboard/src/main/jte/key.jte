@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.KeyTimeline
@param Frame frame
@param KeyTimeline timeline
@template.parts.layout(frame = frame, title = "Key " + timeline.key(), section = "events", live = true, content = @`
  <header class="heading">
    <div><p class="crumb"><a href="${frame.href(Link.to("events"))}">Events</a> / Key</p><h1>${timeline.key()}</h1></div>
  </header>
  <div class="stack-of" id="timeline" data-live>
    @if(timeline.byTenant().size() > 1)<p class="callout idle">Several tenants have this key. Each has its own order and its own versions.</p>@endif
    @for(var each : timeline.byTenant().entrySet())@template.parts.timeline(frame, timeline, each.getKey(), each.getValue())@endfor
    @if(timeline.events().isEmpty())
      <section class="card">@template.parts.empty(Icon.SEARCH, "idle", "No events", "The log has no event of this key here.")</section>
    @endif
    @if(timeline.prunedUntil() != null)<p class="callout idle">Versions may be missing. ${Formats.pruned(timeline.prunedUntil())}</p>@endif
    @template.parts.pager(frame, Links.key(timeline.key()), timeline.next(), "Older")
  </div>
`)
