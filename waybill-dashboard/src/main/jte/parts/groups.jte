@import dev.waybill.Operations
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.Selections
@import java.util.List
@param Frame frame
@param List<Operations.FailureGroup> groups
<table>
  <thead>
  <tr>
    <th>Error</th><th class="number">Events</th><th class="number">Held back</th><th class="number">Last failed</th>
    @if(frame.mayChange())<th><span class="unseen">Actions</span></th>@endif
  </tr>
  </thead>
  <tbody>
  @for(var group : groups)
    <tr>
      <td class="main">
        <a class="error" href="${frame.href(Links.narrowed(Selections.carried(frame.params(), "failed-events", "subscription", "group"), group))}">@template.parts.error(group.error())</a>
        <small>in <a href="${frame.href(Links.subscription(group.subscription()))}">${group.subscription()}</a>, first @template.parts.ago(frame, group.firstFailed())</small>
      </td>
      <td class="number alarming" data-label="Events">${Formats.number(group.count())}</td>
      <td class="number" data-label="Held back">${Formats.number(group.waitingBehind())}</td>
      <td class="number" data-label="Last failed">@template.parts.ago(frame, group.lastFailed())</td>
      @if(frame.mayChange())
        <td class="actions">
          <a class="button small" href="${frame.href(Links.narrowed(Selections.carried(frame.params(), "retry", "subscription", "group"), group))}">@template.parts.icon(Icon.RETRY)Retry</a>
          <a class="button small" href="${frame.href(Links.narrowed(Selections.carried(frame.params(), "skip", "subscription", "group"), group))}">Skip</a>
        </td>
      @endif
    </tr>
  @endfor
  </tbody>
</table>
