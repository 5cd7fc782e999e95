@import dev.waybill.Status
@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import java.util.List
@param Frame frame
@param List<Status.Schedule> schedules
<header><h2>Schedules</h2></header>
<table>
  <thead><tr><th>Name</th><th>State</th><th class="number">Last</th><th class="number">Next</th>@if(frame.mayChange())<th>Change</th>@endif</tr></thead>
  <tbody>
  @for(var each : schedules)
    <tr>
      <td class="main">
        <a class="strong" href="${frame.href(Link.to("events").with("type", each.type()))}">${each.name()}</a>
        <small>${each.cron()} · ${each.zone()} · ${each.type()}</small>
      </td>
      <td class="state">@template.parts.badge(Badge.of(each))</td>
      <td class="number" data-label="Last">@if(each.last() == null)–@else@template.parts.ago(frame, each.last())<small>${Formats.time(each.last())}</small>@endif</td>
      <td class="number" data-label="Next">@template.parts.ago(frame, each.next())<small>${Formats.time(each.next())}</small></td>
      @if(frame.mayChange())
        <td class="actions">
          @if(each.paused())
            <a class="button small" href="${frame.href(Link.to("resume-schedule").with("schedule", each.name()))}">@template.parts.icon(Icon.PLAY)Resume</a>
          @else
            <a class="button small" href="${frame.href(Link.to("pause-schedule").with("schedule", each.name()))}">@template.parts.icon(Icon.PAUSE)Pause</a>
          @endif
          <a class="button small" href="${frame.href(Link.to("fire-schedule").with("schedule", each.name()))}">@template.parts.icon(Icon.SEND)Fire now</a>
        </td>
      @endif
    </tr>
  @endfor
  </tbody>
</table>
