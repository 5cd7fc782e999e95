@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.SetAsideList
@param Frame frame
@param SetAsideList list
!{var inbox = frame.params().textOrEmpty("inbox");}
@template.parts.layout(frame = frame, title = "Set aside", section = "set-aside", content = @`
  <header class="heading">
    <div><h1>Set aside${inbox.isEmpty() ? "" : " by " + inbox}</h1><p>Incoming messages that could not become events, oldest first. They wait until you take them in or discard them, and later messages of their keys wait behind them.</p></div>
  </header>
  <section class="card">
    @if(list.messages().isEmpty())
      @template.parts.empty(Icon.INBOX, "good", "Nothing is set aside", "A message that an inbox cannot read, or that is too old to be told from a repeat, shows up here.")
    @else
      <table>
        <thead><tr><th>Reason</th><th>Inbox</th><th>Key</th><th class="number">Size</th><th class="number">Received</th></tr></thead>
        <tbody>
        @for(var message : list.messages())
          <tr>
            <td class="main"><a class="strong clamp" href="${frame.href(Links.message(message.id()))}">${message.reason()}</a><small>Message ${message.id()}@if(message.tenant() != null), tenant @template.parts.tenantLink(message.tenant())@endif</small></td>
            <td class="text" data-label="Inbox"><a href="${frame.href(Link.to("set-aside").with("inbox", message.inbox()))}">${message.inbox()}</a></td>
            <td class="text" data-label="Key">@template.parts.queue(frame, message)</td>
            <td class="number" data-label="Size">${Formats.bytes(message.bodyBytes())}</td>
            <td class="number" data-label="Received">@template.parts.ago(frame, message.receivedAt())</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @template.parts.pager(frame, Link.to("set-aside").with("inbox", inbox), list.next(), "Newer")
  </section>
`)
