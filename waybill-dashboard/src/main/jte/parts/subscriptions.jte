@import dev.waybill.Status
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@import java.util.List
@param Frame frame
@param List<Status.Subscription> subscriptions
@param List<String> charted
<table>
  <thead>
  <tr>
    <th>Name</th><th>State</th><th class="number">Backlog</th><th class="number">Oldest</th>
    <th class="number">Retrying</th><th class="number">Failed</th><th class="number">Last progress</th>
  </tr>
  </thead>
  <tbody>
  @for(var each : subscriptions)
    <tr>
      <td class="main keyed series-${charted.indexOf(each.name())}">
        <a class="strong" href="${frame.href(Links.subscription(each.name()))}">${each.name()}</a>
        <small>${Badge.kind(each)} · ${String.join(", ", each.types())}</small>
      </td>
      <td class="state">@template.parts.badge(Badge.of(each))</td>
      <td class="number ${each.backlog() == 0 ? "faint" : ""}" data-label="Backlog">${Formats.estimate(each.backlog(), each.exact())}</td>
      <td class="number ${each.oldest() == null ? "faint" : ""}" data-label="Oldest">${each.oldest() == null ? "–" : Formats.duration(each.oldest())}</td>
      <td class="number ${each.retrying() == 0 ? "faint" : ""}" data-label="Retrying">${Formats.number(each.retrying())}</td>
      <td class="number ${each.failed() == 0 ? "faint" : "alarming"}" data-label="Failed">
        @if(each.failed() == 0)0@else<a href="${frame.href(Links.about("failed", each.name()))}">${Formats.number(each.failed())}</a>@endif
      </td>
      <td class="number minor">@template.parts.ago(frame, each.lastProgress())</td>
    </tr>
  @endfor
  </tbody>
</table>
