@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.views.Activity
@param Frame frame
@param Activity activity
@template.parts.layout(frame = frame, title = "Activity", section = "activity", live = true, content = @`
  <header class="heading"><div><h1>Activity</h1><p>Who changed what, here, on the command line or in code. It is never pruned.${frame.tenant().isEmpty() ? "" : " The record is that of the whole database, for every tenant in it."}</p></div></header>
  <section class="card" id="actions" data-live>
    @if(activity.actions().isEmpty())
      @template.parts.empty(Icon.CLOCK, "idle", "Nobody has changed anything", "Retries, skips, pauses and replays go on record here.")
    @else
      <table>
        <thead><tr><th>Who</th><th>Did</th><th>To</th><th class="number">When</th></tr></thead>
        <tbody>
        @for(var action : activity.actions())
          <tr>
            <td class="text strong" data-label="Who">${action.actor()}</td>
            <td data-label="Did">@template.parts.badge(Badge.ofAction(action.action()))</td>
            <td class="main">
              <span class="strong">${action.subscription()}</span> <span class="faint">${action.detail()}</span>
              @if(!action.reason().isEmpty())<p class="quote">${action.reason()}</p>@endif
            </td>
            <td class="number" data-label="When">@template.parts.ago(frame, action.at())<small>${Formats.time(action.at())}</small></td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
    @template.parts.pager(frame, Link.to("activity"), activity.next(), "Older")
  </section>
`)
