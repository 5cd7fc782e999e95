/*
 * The lanes of one subscription through splits, merges, replays, pruning and a failover. Run it with docs/model/check.
 *
 * Two workers deliver a log of two keys, each in a bucket of its own. Failures, splits, merges, replays and pruning
 * happen any number of times. Once, the database goes back to an earlier state while the workers keep their memory,
 * and each lost position then goes to an event of either key.
 *
 * A d_step is one transaction; the comments name it. That hides no interleaving, since whatever changes a lane holds
 * its lock until the commit, and a failover ends every open transaction. lanes.pml has the lock, and the attempts.
 * A worker's transaction does not look at claims here. They would hide a second delivery, and relays do without them.
 */

#ifndef EVENTS
#define EVENTS 3 /* Up to 7. Before the failover their keys are a, b, a, b and so on. */
#endif
#ifndef FAILOVER
#define FAILOVER 1 /* 0 leaves it out. */
#endif
#ifndef REPLAYS
#define REPLAYS 1 /* 0 leaves them out. */
#endif
#ifndef LOST
#define LOST 2 /* How many commits the failover may lose, besides any number of the sequencer's. */
#endif

/* A row of the log is its key, and whether it was sequenced before or after the failover. */
#define ROW(key, time) ((key) + 2 * (time))
#define KEY(row) ((row) % 2)
#define TIME(row) ((row) / 2)

/* Sets of positions or keys are bits. */
#define ONLY(x) (1 << (x))
#define BELOW(x) (ONLY(x) - 1)
#define HAS(set, x) ((set) >> (x) & 1)

typedef Database {
    byte head;            /* How many positions the sequencer has given out, from 0. */
    byte log[EVENTS];
    byte of_key[2];       /* Each key's positions. */
    byte removed, pruned; /* The rows that pruning took, and how far it has come. */
    bit split;            /* Whether key 1 has a lane of its own, which is lane 1. */
    byte cursor[2];       /* The first position that a lane has not passed. */
    byte stamp[2];
    byte counter;         /* Only without random stamps. */
    byte pending;
    byte waiting;         /* The pending rows that are not due. */
    byte replayed;        /* replayed_through */
    byte applied          /* The positions whose effects, and so whose claims, have committed. */
}

/* What a worker remembers. */
typedef Run {
    bit busy, lane, from_log, anchored;
    byte stamp;
    byte page, held;
    byte log[EVENTS];       /* The page's rows. */
    byte position, through; /* The cursor, and where it goes once the page is done. */
    byte keys;              /* The lane's buckets, if the log's tail may give the next page. */
    byte anchor, anchor_row
}

Database db;
Run runs[2];
chan replica = [1] of { Database }; /* Holds the state at which replication stopped. */
byte unreplicated;
bit failed_over;

bit once = 1, in_order = 1, in_log = 1, parked_once = 1, lost, stranded; /* They give the assertions names. */

/* Each step ends by clearing these, so that they make no states. A breadth-first search does not allow "hidden". */
byte i, p, w, rows;
inline clear() { i = 0; p = 0; w = 0; rows = 0 }

#define KEYS_OF(lane) (db.split -> ONLY(lane) : 3)
#define ROWS_OF(lane) (db.split -> db.of_key[lane] : BELOW(db.head))
#define SAME_KEY(position) db.of_key[KEY(db.log[position])]
#define MAY_COMMIT (unreplicated < LOST)
#define me (_pid % 2)
#define my runs[me]
#define MY_KEY(at) KEY(my.log[at])

/* waybill_ahead: up to where a replay began, an event that is pending or claimed is not owed. */
#ifdef NO_REPLAY_FILTER
#define SETTLED 0
#else
#define SETTLED (BELOW(db.replayed) & (db.pending | db.applied))
#endif
#define AHEAD(lane) (ROWS_OF(lane) & ~BELOW(db.cursor[lane]) & ~db.removed & ~SETTLED)

inline committed() {
    unreplicated = unreplicated + len(replica);
    /* A mark that all lanes have passed has no further effect. Clearing it saves states. */
    db.replayed = (db.replayed > db.cursor[0] || db.split && db.replayed > db.cursor[1] -> db.replayed : 0);
    clear()
}

inline drop_anchor(r) { runs[r].anchored = 0; runs[r].anchor = 0; runs[r].anchor_row = 0 }

inline forget(r) {
    runs[r].busy = 0; runs[r].lane = 0; runs[r].from_log = 0; runs[r].stamp = 0; runs[r].page = 0; runs[r].held = 0;
    runs[r].position = 0; runs[r].through = 0; runs[r].keys = 0;
    for (i : 0 .. EVENTS - 1) { runs[r].log[i] = 0 }
    drop_anchor(r)
}

/*
 * A random stamp is a value that no history has again. So a page whose stamp is on neither server can never be used,
 * and its worker is as good as one that has forgotten it. Two values are then enough: 0 for a stamp that the replica
 * has too, and 1 for one that it lacks. A counter, in contrast, goes back with the database.
 */
inline retire(of_lane, value, except) {
#ifndef NO_RANDOM_STAMP
    for (w : 0 .. 1) {
        if :: w != except && runs[w].lane == of_lane && runs[w].stamp == value -> forget(w) :: else fi
    }
#endif
    skip
}

#define NOBODY 2

inline draw_stamp(for_lane, drawer) {
#ifdef NO_RANDOM_STAMP
    db.counter++; db.stamp[for_lane] = db.counter
#else
    db.stamp[for_lane] = len(replica);
    retire(for_lane, len(replica), drawer)
#endif
}

/* waybill_park */
inline park(at) {
    parked_once = !HAS(db.pending, at); assert(parked_once);
    db.waiting = db.waiting | ((db.pending & SAME_KEY(at)) != 0) << at;
    db.pending = db.pending | ONLY(at)
}

/* waybill_release. x & -x is the first of a set. */
inline release(at) {
    db.pending = db.pending & ~ONLY(at);
    rows = (HAS(db.waiting, at) -> 0 : db.pending & SAME_KEY(at) & ~BELOW(at));
    db.waiting = db.waiting & ~ONLY(at) & ~(rows & -rows)
}

#ifdef NO_ANCHOR_TIME /* The anchor is an event's id. Let a row with the same key be the same event, sequenced again. */
#define SAME_EVENT(one, other) (KEY(one) == KEY(other))
#define SAME_ANCHOR(one, other) SAME_EVENT(one, other)
#else
#define SAME_EVENT(one, other) ((one) == (other))
#define SAME_ANCHOR(one, other) (TIME(one) == TIME(other))
#endif

/* The promise: an effect commits only for an event that the log holds, once, and after the earlier ones of its key. */
inline apply(at) {
    in_log = at < db.head && SAME_EVENT(db.log[at], my.log[at]) && !HAS(db.removed, at); assert(in_log);
    once = !HAS(db.applied, at); assert(once);
    in_order = (SAME_KEY(at) & BELOW(at) & ~db.applied) == 0; assert(in_order);
    db.applied = db.applied | ONLY(at)
}

#ifdef NO_ANCHOR
#define ANCHOR_HOLDS true
#else
#define ANCHOR_HOLDS (my.anchor < db.head && !HAS(db.removed, my.anchor) \
                      && SAME_ANCHOR(db.log[my.anchor], my.anchor_row))
#endif

/* waybill_move's condition. */
#define MAY_MOVE (MAY_COMMIT && my.busy && (my.lane == 0 || db.split) && my.stamp == db.stamp[my.lane] \
                  && (!my.anchored || ANCHOR_HOLDS))

#define ANCHOR_AT(at, row) my.anchored = 1; my.anchor = at; my.anchor_row = row

/* waybill_read: one snapshot, and no lock. */
inline read() {
    my.busy = 1; my.stamp = db.stamp[my.lane];
    my.position = db.cursor[my.lane]; my.through = (my.from_log -> db.head : my.position);
    for (p : 0 .. EVENTS - 1) {
        my.log[p] = (HAS(my.page, p) -> db.log[p] : 0);
        my.held = my.held | (my.from_log && HAS(my.page, p) && (db.pending & SAME_KEY(p))) << p
    }
    my.keys = (my.from_log && !db.pending && my.position >= db.replayed -> KEYS_OF(my.lane) : 0);
    if
#ifdef NO_EMPTY_PAGE_ANCHOR
    :: db.head > my.position && my.page ->
#else
    :: db.head > my.position ->
#endif
        ANCHOR_AT(db.head - 1, db.log[db.head - 1])
    :: else
    fi;
    clear()
}

/* PageReader.fromTail. The tail is of one history, but that may be the lost one. */
#define TAIL_ROW(position, old) (old -> ROW((position) % 2, 0) : db.log[position])

inline from_tail(old) {
    my.through = (old -> EVENTS : db.head);
    for (p : my.position .. my.through - 1) {
        if
        :: HAS(my.keys, KEY(TAIL_ROW(p, old))) -> my.page = my.page | ONLY(p); my.log[p] = TAIL_ROW(p, old)
        :: else
        fi
    }
#ifndef NO_TAIL_ANCHOR
    ANCHOR_AT(my.through - 1, TAIL_ROW(my.through - 1, old));
#endif
    clear()
}

inline first_on_page() {
    p = 0;
    do :: !HAS(my.page, p) && (my.page || p < my.through) -> p++ :: else -> break od
}

/* waybill_move, past the entry at p and whatever is not the lane's after it. Only a read's first change is anchored. */
inline move() {
    if :: my.page -> my.page = my.page & ~ONLY(p); my.held = my.held & ~ONLY(p); my.log[p] = 0 :: else fi;
    if :: my.from_log -> first_on_page(); my.position = p :: else fi;
    db.cursor[my.lane] = my.position;
    p = my.lane; draw_stamp(p, me); my.stamp = db.stamp[my.lane];
    drop_anchor(me);
    if :: !my.page && !my.keys -> forget(me) :: else fi;
    committed()
}

#define FIRST_IS_HELD (my.held & my.page & -my.page)
#define CAUGHT_UP (my.keys && !my.page && my.position == my.through)
#define DUE(key) (db.pending & ~db.waiting & db.of_key[key])

active [2] proctype worker() {
    do
    :: d_step { !my.busy -> my.from_log = 1; my.page = AHEAD(0); read() }
    :: d_step { !my.busy && db.split -> my.from_log = 1; my.lane = 1; my.page = AHEAD(1); read() }
    /* waybill_due: a due row, and those that wait behind it. */
    :: d_step { !my.busy && DUE(0) -> my.page = db.pending & db.of_key[0]; read() }
    :: d_step { !my.busy && DUE(1) -> my.lane = db.split; my.page = db.pending & db.of_key[1]; read() }
    :: d_step { CAUGHT_UP && my.position < db.head -> from_tail(false) }
    :: d_step { CAUGHT_UP && my.position < EVENTS && failed_over -> from_tail(true) }
    :: d_step { /* waybill_take, the listener, and the commit. */
            MAY_MOVE && my.page && !FIRST_IS_HELD ->
            first_on_page();
            apply(p);
            if :: !my.from_log -> release(p) :: else fi;
            move()
        }
    :: d_step { /* waybill_advance, for an event that is held or whose listener failed. */
            MAY_MOVE && my.page && my.from_log ->
            first_on_page();
            park(p);
            for (i : 0 .. EVENTS - 1) { my.held = my.held | (HAS(my.page, i) && MY_KEY(i) == MY_KEY(p)) << i }
            my.keys = 0;
            move()
        }
    /* waybill_advance, past other lanes' events. */
    :: d_step { MAY_MOVE && !my.page && my.position < my.through -> move() }
    /* It is refused, runs out of time, misses a commit's answer, or dies. */
    :: d_step { my.busy -> forget(me); clear() }
    od
}

/* A runner splits under its own stamp, but moves nothing. To split at any time covers that. */
active proctype splitter() {
    do
    :: d_step { /* waybill_split */
            MAY_COMMIT && !db.split ->
            db.split = 1; db.cursor[1] = db.cursor[0];
#ifndef NO_SPLIT_STAMP
            draw_stamp(0, NOBODY);
#endif
#ifndef NO_NEW_LANE_STAMP /* Without it, the lane has the stamp of the last one that began at its bucket. */
            draw_stamp(1, NOBODY);
#endif
            committed()
        }
    :: d_step { /* waybill_merge */
            MAY_COMMIT && db.split ->
            w = db.cursor[1] < db.cursor[0]; /* The lane that is behind. */
            rows = AHEAD(w) & BELOW(db.cursor[1 - w]);
#ifndef NO_MERGE_PARKING
            for (p : 0 .. EVENTS - 1) { if :: HAS(rows, p) -> park(p) :: else fi }
#endif
            db.cursor[0] = db.cursor[1 - w]; db.cursor[1] = 0; db.split = 0;
#ifndef NO_MERGE_STAMP
            draw_stamp(0, NOBODY);
#endif
#ifndef NO_NEW_LANE_STAMP
            draw_stamp(1, NOBODY); /* The row is deleted, and its stamp with it. */
#endif
            committed()
        }
    od
}

#define from (_pid % EVENTS) /* There is an operator for each position. */

#ifdef NO_REPLAY_FLOOR
#define MAY_REPLAY (MAY_COMMIT && from < db.head)
#else
#define MAY_REPLAY (MAY_COMMIT && from < db.head && from >= db.pruned)
#endif

inline rewind() {
    for (p : 0 .. db.split) {
        db.replayed = (db.cursor[p] > db.replayed -> db.cursor[p] : db.replayed);
        db.cursor[p] = (db.cursor[p] > from -> from : db.cursor[p]);
#ifndef NO_REPLAY_STAMP
        draw_stamp(p, NOBODY)
#endif
    }
    committed()
}

active [EVENTS * REPLAYS] proctype operator() {
    do
    :: d_step { MAY_REPLAY -> rewind() }
    :: d_step { /* A rebuild also forgets the claims and the pending rows, and its effects are wanted again. */
            MAY_REPLAY ->
            rewind();
            db.applied = db.applied & BELOW(from);
            db.pending = db.pending & BELOW(from); db.waiting = db.waiting & BELOW(from)
        }
    od
}

#ifdef NO_PRUNING_BY_ALL_LANES
#define PASSED(position) ((position) < db.cursor[0])
#else
#define PASSED(position) ((position) < db.cursor[0] && (!db.split || (position) < db.cursor[1]))
#endif
#ifdef NO_PRUNING_AROUND_PENDING
#define NEEDED 0
#else
#define NEEDED db.pending
#endif

/* waybill_prune_log: the next row, or on a walk from the start those that are no longer pending. */
active proctype pruner() {
    do
    :: d_step {
            MAY_COMMIT && PASSED(db.pruned) ->
            db.removed = db.removed | ONLY(db.pruned) & ~NEEDED; db.pruned++; committed()
        }
    :: d_step {
            MAY_COMMIT && (BELOW(db.pruned) & ~db.removed & ~NEEDED) ->
            db.removed = db.removed | BELOW(db.pruned) & ~NEEDED; committed()
        }
    od
}

inline append(key) {
    db.log[db.head] = ROW(key, failed_over);
    db.of_key[key] = db.of_key[key] | ONLY(db.head);
    db.head++
}

/* waybill_sequence */
active proctype sequencer() {
    do
    :: d_step { db.head < EVENTS && (failed_over || db.head % 2 == 0) -> append(0) }
    :: d_step { db.head < EVENTS && (failed_over || db.head % 2 == 1) -> append(1) }
    od
}

active proctype failover() {
    d_step { FAILOVER -> replica ! db }
    d_step {
        replica ? db;
        failed_over = 1; unreplicated = 0;
        retire(0, 1, NOBODY); retire(1, 1, NOBODY); clear()
    }
}

/*
 * The rest of the promise, in every state. An event that is not applied is still in the log, and is pending or on its
 * lane's next page. And the first pending row of each key is due, so a fresh read can always go on.
 */
active proctype auditor() {
    do
    :: d_step {
            for (i : 0 .. 1) {
                rows = db.pending & db.of_key[i];
                stranded = (rows & -rows & db.waiting) != 0; assert(!stranded)
            }
            rows = db.pending | AHEAD(0) | (db.split -> AHEAD(1) : 0);
            lost = (BELOW(db.head) & ~db.applied & (~rows | db.removed)) != 0; assert(!lost);
            clear()
        }
    od
}
