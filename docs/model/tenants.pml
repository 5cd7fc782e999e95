/*
 * Tenants' own lanes: splitting a tenant off, pausing it, and giving it back. Run it with docs/model/check.
 *
 * Two workers deliver a log of two tenants, each with one key, in the same bucket. Lane 0 is the shared one. Lane 1 is
 * either tenant's own, so its number comes again for the other. Failures, splits, merges, pauses and pruning happen any
 * number of times.
 *
 * As in failover.pml, a d_step is one transaction, and the comments name it. Claims would hide a second delivery, so only
 * those count here that a group relies on: of the events that it has gathered from ahead of its cursor.
 */

#ifndef EVENTS
#define EVENTS 5 /* Up to 7. Their tenants are a, b, a, a, b, b, a. */
#endif

/* Sets of positions are bits, and x & -x is the first of a set. */
#define ONLY(x) (1 << (x))
#define BELOW(x) (ONLY(x) - 1)
#define HAS(set, x) ((set) >> (x) & 1)
#define FIRST(set) ((set) & -(set))

#define ALL 127
#define OF_B 50
#define OF(tenant) (tenant -> OF_B : ALL - OF_B)
#define SAME_KEY(at) OF(HAS(OF_B, at))
#define NOBODY 2

/* The database. */
byte head;            /* How many positions the sequencer has given out, from 0. */
byte removed, pruned; /* The rows that pruning took, and how far it has come. */
byte apart;           /* All positions of the tenant that has lane 1, or 0 if there is no such lane. */
bit paused;           /* Lane 1's flag. */
byte cursor[2];       /* The first position that a lane has not passed. */
byte pending;
byte waiting;         /* The pending rows that are not due. */
byte applied;
byte gathered;        /* The claims that count. */

byte stopped; /* All positions of the tenant that the operator has paused. */

/* What a worker remembers. */
typedef Run {
    bit busy, lane, from_log;
    byte page, held;
    byte position, through; /* The cursor, and where it goes once the page is done. */
    byte owns               /* The lane's tenants, if the log's tail may give the next page. */
}
Run runs[2];

bit once = 1, in_order = 1, in_log = 1, parked_once = 1, resumed = 1, lost, stranded; /* They give the assertions names. */

/* Each step ends by clearing these, so that they make no states. */
byte i, p, w, rows;
inline clear() { i = 0; p = 0; w = 0; rows = 0 }

#define me (_pid % 2)
#define my runs[me]

/* waybill_owns */
#define OWNS(lane) (lane -> apart : ALL - apart)
#ifdef NO_LOG_FILTER
#define OWNS_IN_LOG(lane) (lane -> apart : ALL)
#else
#define OWNS_IN_LOG(lane) OWNS(lane)
#endif
#ifdef NO_DUE_FILTER
#define OWNS_PENDING(lane) (lane -> apart : ALL)
#else
#define OWNS_PENDING(lane) OWNS(lane)
#endif
#ifdef NO_TAIL_FILTER
#define OWNS_IN_TAIL(lane) (lane -> apart : ALL)
#else
#define OWNS_IN_TAIL(lane) OWNS(lane)
#endif

/* waybill_ahead */
#define AHEAD(lane) (OWNS_IN_LOG(lane) & BELOW(head) & ~BELOW(cursor[lane]) & ~removed)

inline forget(r) {
    runs[r].busy = 0; runs[r].lane = 0; runs[r].from_log = 0; runs[r].page = 0; runs[r].held = 0;
    runs[r].position = 0; runs[r].through = 0; runs[r].owns = 0
}

/* A stamp never comes again, so a worker that holds an old one is as good as one that has forgotten its page. */
inline draw_stamp(for_lane, drawer) {
    for (w : 0 .. 1) { if :: w != drawer && runs[w].lane == for_lane -> forget(w) :: else fi }
    skip
}

/* waybill_park */
inline park(at) {
    parked_once = !HAS(pending, at); assert(parked_once);
    waiting = waiting | ((pending & SAME_KEY(at)) != 0) << at;
    pending = pending | ONLY(at)
}

/* waybill_release */
inline release(at) {
    pending = pending & ~ONLY(at);
#ifndef NO_RELEASE
    rows = (HAS(waiting, at) -> 0 : pending & SAME_KEY(at) & ~BELOW(at));
#endif
    waiting = waiting & ~ONLY(at) & ~FIRST(rows)
}

/* The promise: an effect commits once, after the earlier ones of its key, and never while its tenant is paused. */
inline apply(at) {
    if
    :: HAS(gathered, at)
    :: else ->
        in_log = !HAS(removed, at); assert(in_log);
        once = !HAS(applied, at); assert(once);
        in_order = (SAME_KEY(at) & BELOW(at) & ~applied) == 0; assert(in_order);
        resumed = !HAS(stopped, at); assert(resumed);
        applied = applied | ONLY(at)
    fi
}

/* waybill_read: one snapshot, and no lock. */
inline read(the_lane, in_the_log) {
    my.busy = 1; my.lane = the_lane; my.from_log = in_the_log;
    my.position = cursor[my.lane]; my.through = (my.from_log -> head : my.position);
    for (p : 0 .. EVENTS - 1) { my.held = my.held | (my.from_log && HAS(my.page, p) && (pending & SAME_KEY(p))) << p }
    my.owns = (my.from_log && !pending -> OWNS_IN_TAIL(my.lane) : 0);
    clear()
}

inline first_on_page() {
    p = 0;
    do :: !HAS(my.page, p) && (my.page || p < my.through) -> p++ :: else -> break od
}

/* waybill_move, past the page's first entry and whatever is not the lane's after it. */
inline move() {
    my.page = my.page & ~FIRST(my.page); my.held = my.held & my.page;
    if :: my.from_log -> first_on_page(); my.position = p :: else fi;
    cursor[my.lane] = my.position;
    p = my.lane; draw_stamp(p, me);
    if :: !my.page && !my.owns -> forget(me) :: else fi;
    clear()
}

#ifdef NO_PAUSED_READ
#define MAY_READ(lane) (!my.busy && (!lane || apart))
#else
#define MAY_READ(lane) (!my.busy && (!lane || apart && !paused))
#endif
#define DUE(lane, tenant) (pending & ~waiting & OF(tenant) & OWNS_PENDING(lane))
#define MAY_MOVE (my.busy && (!my.lane || apart))
#define MAY_APPLY (MAY_MOVE && my.page && !(my.held & FIRST(my.page)))

active [2] proctype worker() {
    do
    :: d_step { MAY_READ(0) -> my.page = AHEAD(0); read(0, 1) }
    :: d_step { MAY_READ(1) -> my.page = AHEAD(1); read(1, 1) }
    /* waybill_due: a due row, and those that wait behind it. */
    :: d_step { MAY_READ(0) && DUE(0, 0) -> my.page = pending & OF(0); read(0, 0) }
    :: d_step { MAY_READ(0) && DUE(0, 1) -> my.page = pending & OF(1); read(0, 0) }
    :: d_step { MAY_READ(1) && (DUE(1, 0) || DUE(1, 1)) -> my.page = pending & apart; read(1, 0) }
    :: d_step { /* PageReader.fromTail */
            my.owns && !my.page && my.position == my.through && my.position < head ->
            my.page = my.owns & BELOW(head) & ~BELOW(my.position); my.through = head
        }
    :: d_step { /* waybill_take, the listener, and the commit. */
            MAY_APPLY ->
            first_on_page();
            apply(p);
            if :: !my.from_log -> release(p) :: else fi;
            move()
        }
    :: d_step { /* The same for a group of all the tenant's entries. The cursor stops at the other tenant's first. */
            MAY_APPLY && my.from_log ->
            first_on_page();
            rows = my.page & SAME_KEY(p);
            for (i : 0 .. EVENTS - 1) { if :: HAS(rows, i) -> apply(i) :: else fi }
            my.page = my.page & ~rows;
#ifndef NO_GROUP_CLAIMS
            gathered = gathered | rows & -FIRST(my.page);
#endif
            my.page = my.page | ONLY(p);
            move()
        }
    :: d_step { /* waybill_advance, for an event that is held or whose listener failed. */
            MAY_MOVE && my.page && my.from_log ->
            first_on_page();
            park(p);
            my.held = my.held | my.page & SAME_KEY(p); my.owns = 0;
            move()
        }
    /* waybill_advance, past the other lane's events. */
    :: d_step { MAY_MOVE && !my.page && my.position < my.through -> move() }
    /* It is refused, runs out of time, misses a commit's answer, or dies. */
    :: d_step { my.busy -> forget(me) }
    od
}

/* LaneChanges.separate */
inline separate(tenant) {
    apart = OF(tenant); cursor[1] = cursor[0];
#ifndef NO_SPLIT_STAMP
    draw_stamp(0, NOBODY);
#endif
#ifndef NO_NEW_LANE_STAMP /* Without it, the lane has the stamp of the last one with its number. */
    draw_stamp(1, NOBODY);
#endif
    clear()
}

#ifdef NO_PAUSED_MERGE
#define MAY_MERGE apart
#else
#define MAY_MERGE (apart && !paused)
#endif

/* Nodes split off only a tenant that is busy, and merge only one that has caught up. To do so at any time covers that. */
active proctype splitter() {
    do
    :: d_step { !apart -> separate(0) }
    :: d_step { !apart -> separate(1) }
    :: d_step { /* LaneChanges.giveBack */
            MAY_MERGE ->
            i = cursor[1] < cursor[0]; /* The lane that is behind. */
            rows = AHEAD(i) & BELOW(cursor[1 - i]);
#ifdef NO_OWN_PARKING
            rows = (i -> 0 : rows);
#endif
#ifdef NO_SHARED_PARKING
            rows = (i -> rows : 0);
#endif
            for (p : 0 .. EVENTS - 1) { if :: HAS(rows, p) -> park(p) :: else fi }
            cursor[0] = cursor[1 - i]; cursor[1] = 0; apart = 0; paused = 0;
#ifndef NO_MERGE_STAMP
            draw_stamp(0, NOBODY);
#endif
#ifndef NO_NEW_LANE_STAMP
            draw_stamp(1, NOBODY); /* The row is deleted, and its stamp with it. */
#endif
            clear()
        }
    od
}

/* SubscriptionWork.setPaused. It sets the tenant apart first, which the splitter has done here. */
active proctype operator() {
    do
    :: d_step {
            apart && !stopped ->
#ifndef NO_PAUSE_STAMP
            draw_stamp(0, NOBODY); draw_stamp(1, NOBODY);
#endif
            paused = 1; stopped = apart; clear()
        }
    :: d_step { stopped -> paused = 0; stopped = 0 }
    od
}

#ifdef NO_PRUNING_BY_OWN_LANES
#define PASSED(position) ((position) < cursor[0])
#else
#define PASSED(position) ((position) < cursor[0] && (!apart || (position) < cursor[1]))
#endif
#ifdef NO_PRUNING_AROUND_PENDING
#define NEEDED 0
#else
#define NEEDED pending
#endif

/* waybill_prune_log: the next row, or on a walk from the start those that are no longer pending. A claim goes with its row. */
active proctype pruner() {
    do
    :: d_step { PASSED(pruned) -> removed = removed | ONLY(pruned) & ~NEEDED; pruned++; gathered = gathered & ~removed }
    :: d_step {
            BELOW(pruned) & ~removed & ~NEEDED ->
            removed = removed | BELOW(pruned) & ~NEEDED; gathered = gathered & ~removed
        }
    od
}

/* waybill_sequence */
active proctype sequencer() {
end: do :: d_step { head < EVENTS -> head++ } od
}

/*
 * The rest of the promise, in every state. An event that is not applied is still in the log, and is pending or on its
 * lane's next page. And the first pending row of each key is due, so a fresh read can always go on.
 */
active proctype auditor() {
    do
    :: d_step {
            stranded = ((FIRST(pending & OF(0)) | FIRST(pending & OF(1))) & waiting) != 0; assert(!stranded);
            rows = pending | AHEAD(0) | AHEAD(1);
            lost = (BELOW(head) & ~applied & (~rows | removed)) != 0; assert(!lost);
            clear()
        }
    od
}
