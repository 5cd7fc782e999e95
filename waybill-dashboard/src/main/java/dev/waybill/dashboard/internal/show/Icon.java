package dev.waybill.dashboard.internal.show;

/** Line drawings on a grid of 20. */
public enum Icon {
    OVERVIEW("M2 10h3.5l2.5-6 4 12 2.5-6H18"),
    FAILED("M10 3 2.2 16.5h15.6zM10 8.3v3.4M10 14v.1"),
    EVENTS("M7 5h10M7 10h10M7 15h10M3 5h.1M3 10h.1M3 15h.1"),
    INBOX("M2.5 11 5 4h10l2.5 7v5h-15zM2.5 11H7l1 2h4l1-2h4.5"),
    SEND("M17.5 2.5 2.5 8.5l6 3 3 6zM17.5 2.5l-9 9"),
    CLOCK("M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M10 6v4l2.5 2"),
    SEARCH("M9 3a6 6 0 1 0 0 12A6 6 0 0 0 9 3M13.5 13.5 17 17"),
    CHECK("M4.5 10.5l3.5 3.5 7.5-8"),
    THEME("M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14v14M10 7.5 13.5 4M10 12l6-6M10 16.5 17 9.5"),
    RETRY("M16 10a6 6 0 1 1-2-4.5l2 1.8M16 3.5v4h-4"),
    PAUSE("M7 4.5v11M13 4.5v11"),
    PLAY("M6 4l10 6-10 6z"),
    REWIND("M4 10a6 6 0 1 0 2-4.5L4 7.3M4 3.5v4h4"),
    LOCK("M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3"),
    DOWNLOAD("M10 3v10M6 9.5l4 4 4-4M4 17h12"),
    ONWARD("M8 5l5 5-5 5");

    private final String path;

    Icon(String path) {
        this.path = path;
    }

    public String path() {
        return path;
    }
}
