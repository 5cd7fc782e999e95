@import dev.waybill.Operations
@import dev.waybill.dashboard.internal.changes.Preview
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@param Preview preview
!{var form = preview.form(); var possible = preview.count() > 0;}
@template.parts.layout(frame = frame, title = preview.question(), section = "none", content = @`
  <form class="card dialog" method="post" action="${frame.href(form.target())}">
    @template.parts.fields(frame)
    <h1>${preview.question()}</h1>
    @template.parts.complaint(frame)
    @for(var consequence : preview.consequences())<p>${consequence}</p>@endfor
    @if(!preview.groups().isEmpty())
      !{long rest = preview.count() - preview.groups().stream().mapToLong(Operations.FailureGroup::count).sum();}
      <ul class="touched">
        @for(var group : preview.groups())
          <li>
            <b>${Formats.number(group.count())}</b>
            <div><span class="error">@template.parts.error(group.example())</span><small>${group.count() > 1 ? "and the like, " : ""}in ${group.subscription()}, holding back ${Formats.number(group.waitingBehind())}</small></div>
          </li>
        @endfor
        @if(rest > 0)<li><b>${Formats.number(rest)}</b><div>with other errors</div></li>@endif
      </ul>
    @endif
    @if(possible && form.asks() == Preview.Asks.A_REASON)
      <label class="field"><span>Reason</span><textarea name="reason" rows="2" maxlength="500" required autofocus>${frame.params().textOrEmpty("reason")}</textarea></label>
    @elseif(possible && form.asks() == Preview.Asks.THE_NAME)
      <label class="field"><span>Type the subscription's name to confirm</span><input name="confirm" autocomplete="off" autocapitalize="off" required autofocus></label>
    @endif
    <footer class="buttons">
      <a class="button" href="${frame.href(form.cancel())}">${possible ? "Cancel" : "Back"}</a>
      @if(possible)<button class="button ${form.asks() == Preview.Asks.A_CLICK ? "primary" : "danger"}">${form.button()}</button>@endif
    </footer>
  </form>
`)
