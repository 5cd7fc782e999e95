@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import gg.jte.Content
@param Frame frame
@param String title
@param String section
@param Content content
@param boolean live = false
@template.parts.document(frame = frame, title = title, body = @`
  <a class="skip-link" href="#content">Skip to the content</a>
  <aside class="side">
    <a class="brand" href="${frame.href(frame.page(""))}"><img src="${frame.asset("waybill.svg")}" alt="">Waybill</a>
    @if(!frame.title().isEmpty())<p class="installation" title="${frame.title()}">${frame.title()}</p>@endif
    <nav aria-label="Pages" id="menu" data-live>
      @template.parts.menuItem(frame, section, "", "Overview", Icon.OVERVIEW, 0)
      @template.parts.menuItem(frame, section, "failed", "Failed", Icon.FAILED, frame.failed())
      @template.parts.menuItem(frame, section, "events", "Events", Icon.EVENTS, 0)
      @template.parts.menuItem(frame, section, "set-aside", "Set aside", Icon.INBOX, frame.setAside())
      @template.parts.menuItem(frame, section, "endpoints", "Endpoints", Icon.SEND, 0)
      @template.parts.menuItem(frame, section, "activity", "Activity", Icon.CLOCK, 0)
    </nav>
    <div class="who">
      @if(!frame.mayChange())<span class="tag">@template.parts.icon(Icon.LOCK)Read-only</span>@endif
      @if(frame.visitor().name() != null)<span class="name">${frame.visitor().name()}</span>@endif
      @if(frame.visitor().hasSession())
        <form method="post" action="${frame.root()}sign-out">
          @template.parts.fields(frame)
          <button class="button small">Sign out</button>
        </form>
      @endif
    </div>
  </aside>
  <div class="page">
    <header class="top">
      <form class="find" role="search" action="${frame.root()}find">
        @template.parts.tenantField(frame)
        @template.parts.icon(Icon.SEARCH)
        <input name="q" type="search" value="${frame.params().textOrEmpty("q")}" placeholder="Find an id, key or type"
               aria-label="Find an event id, key or type" autocomplete="off" autocapitalize="off" spellcheck="false">
        <kbd aria-hidden="true">/</kbd>
      </form>
      <form class="field tenant" action="${frame.page(section.equals("none") ? "" : section).href()}">
        <input name="tenant" value="${String.join(", ", frame.params().all("tenant"))}" placeholder="All tenants" aria-label="Tenant" autocapitalize="off" spellcheck="false">
      </form>
      @if(live)<button class="button quiet pulse" id="pulse" title="Stop or start the refreshing" hidden>Live</button>@endif
      <button class="button quiet" id="theme" aria-label="Switch between light and dark" hidden>@template.parts.icon(Icon.THEME)</button>
    </header>
    <main id="content">
      <p class="callout bad" id="stale" role="alert" hidden></p>
      @if(!frame.tenant().isEmpty())
        <p class="callout ${frame.doubtOfTenant().isEmpty() ? "idle" : "warn"}"><span>Only the tenant <b>${frame.tenant()}</b>. ${frame.doubtOfTenant()} <a href="${frame.page(section.equals("none") ? "" : section).href()}">Show all tenants</a></span></p>
      @endif
      @if(!frame.notice().isEmpty())
        <p class="callout busy" role="status">@template.parts.icon(Icon.CHECK)<span>${frame.notice()}</span></p>
      @endif
      ${content}
    </main>
  </div>
`)
