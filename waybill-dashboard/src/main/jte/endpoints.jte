@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.EndpointList
@param Frame frame
@param EndpointList list
@template.parts.layout(frame = frame, title = "Endpoints", section = "endpoints", content = @`
  <header class="heading">
    <div><h1>Endpoints</h1><p>The URLs at which customers get webhooks. One that fails holds up no other, and is the customer's to mend.</p></div>
  </header>
  <section class="card">
    @if(list.endpoints().isEmpty())
      @template.parts.empty(Icon.SEND, "idle", "There are no endpoints", "The application adds them, or waybill endpoints add does.")
    @else
      <table>
        <thead><tr><th>Endpoint</th><th>Subscription</th><th>State</th><th class="number">Pending</th></tr></thead>
        <tbody>
        @for(var endpoint : list.endpoints())
          <tr>
            <td class="main"><a class="strong clamp" href="${frame.href(Links.endpoint(endpoint.id()))}">${endpoint.url()}</a><small>${endpoint.id()}@if(endpoint.tenant() != null), tenant @template.parts.tenantLink(endpoint.tenant())@endif</small></td>
            <td class="text" data-label="Subscription">${endpoint.subscription()}</td>
            <td data-label="State">@template.parts.badge(Badge.of(endpoint))</td>
            <td class="number" data-label="Pending">${Formats.number(endpoint.pending())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @if(list.next() != null)
      <nav class="pager" aria-label="More pages">
        <a class="button small" rel="next" href="${frame.href(Link.to("endpoints").with("after", list.next()).with("limit", frame.params().textOrEmpty("limit")))}">More@template.parts.icon(Icon.ONWARD)</a>
      </nav>
    @endif
  </section>
`)
