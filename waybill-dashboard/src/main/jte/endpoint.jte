@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.EndpointDetail
@param Frame frame
@param EndpointDetail detail
!{var endpoint = detail.endpoint();}
@template.parts.layout(frame = frame, title = "Endpoint " + endpoint.id(), section = "endpoints", live = true, content = @`
  <header class="heading">
    <div><h1>${endpoint.url()}</h1><p>${endpoint.id()}@if(endpoint.tenant() != null), tenant @template.parts.tenantLink(endpoint.tenant())@endif</p></div>
    @if(frame.mayChange() && endpoint.disabledReason() == null)
      <a class="button" href="${frame.href(Link.to("test-endpoint").with("id", endpoint.id()))}">@template.parts.icon(Icon.SEND)Send a test</a>
    @endif
  </header>
  <section class="card" id="endpoint" data-live>
    <dl class="facts">
      <dt>State</dt>
      <dd>
        @template.parts.badge(Badge.of(endpoint))
        @if(endpoint.disabledReason() != null)${endpoint.disabledReason()}@elseif(endpoint.failingSince() != null)since ${Formats.time(endpoint.failingSince())}@endif
      </dd>
      <dt>Pending</dt><dd>${Formats.number(endpoint.pending())}</dd>
      <dt>Subscription</dt><dd>${endpoint.subscription()}</dd>
      <dt>Types</dt><dd class="code">${String.join(", ", endpoint.types())}</dd>
      @if(endpoint.rateCalls() > 0)<dt>Rate limit</dt><dd>${Formats.count(endpoint.rateCalls(), "call")} in ${Formats.duration(endpoint.ratePeriod())}</dd>@endif
      <dt>Added</dt><dd>${Formats.time(endpoint.addedAt())}</dd>
    </dl>
  </section>
  @if(frame.mayChange())
    <form class="filters" action="recover">
      @template.parts.tenantField(frame)
      <input type="hidden" name="id" value="${endpoint.id()}">
      @template.parts.timeInput(frame, "since", "Send what is FAILED since")
      <button class="button">Recover</button>
    </form>
  @endif
  <section class="card" id="deliveries" data-live>
    @if(detail.deliveries().isEmpty())
      @template.parts.empty(Icon.SEND, "idle", "No deliveries are on record", "They are pruned with their events.")
    @else
      <table>
        <thead><tr><th>Event</th><th>State</th><th>Last answer</th><th class="number">Published</th></tr></thead>
        <tbody>
        @for(var delivery : detail.deliveries())
          !{var last = delivery.lastAttempt();}
          <tr>
            @template.parts.eventCell(frame, delivery.event())
            <td data-label="State">@template.parts.badge(Badge.of(delivery.state()))</td>
            <td class="text" data-label="Last answer">
              <a href="${frame.href(Link.to("delivery").with("id", endpoint.id()).with("delivery", delivery.id()))}">${Formats.count(last == null ? 0 : last.number(), "attempt")}</a>
              @if(last != null)<small class="clamp">@if(last.status() > 0)<b>${last.status()}</b> @endif${last.answer()}</small>@endif
            </td>
            <td class="number" data-label="Published">@template.parts.ago(frame, delivery.event().time())</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @template.parts.pager(frame, Links.endpoint(endpoint.id()), detail.next(), "Older")
  </section>
`)
