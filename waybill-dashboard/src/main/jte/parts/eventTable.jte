@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import java.util.List
@param Frame frame
@param List<EventSummary> events
<table>
  <thead><tr><th>Event</th><th>Key</th><th class="number">Position</th><th class="number">Published</th></tr></thead>
  <tbody>
  @for(var event : events)
    <tr>
      @template.parts.eventCell(frame, event)
      <td class="text" data-label="Key">@template.parts.keyLink(frame, event)</td>
      <td class="number" data-label="Position">${event.position() == 0 ? "–" : String.valueOf(event.position())}</td>
      <td class="number" data-label="Published">@template.parts.ago(frame, event.time())<small>${Formats.time(event.time())}</small></td>
    </tr>
  @endfor
  </tbody>
</table>
