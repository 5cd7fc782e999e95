/*
 * One lane of a transactional listener: stamps, parking and release. Run it with docs/model/check.
 *
 * Two workers deliver a log of two keys. A listener may fail, a worker may die between any two steps, the server may
 * end a silent worker's transaction, a lease may end at any time, and an operator may retry a FAILED event.
 * An atomic block is one statement or function of the database; the comments name it.
 *
 * Claims are left out on purpose. They would hide a second delivery, and relays do without them.
 * failover.pml has what changes the lanes or the log: splits, merges, replays, pruning and a failover.
 */

#ifndef EVENTS
#define EVENTS 4
#endif
#ifndef MISHAPS
#define MISHAPS 2 /* Deaths, timeouts, failures and retries by hand, all together. */
#endif
#define ATTEMPTS 2
#define KEY(e) ((e) == 1) /* The log's keys are a, b, a, a. */
#define NOBODY 2
#define NOTHING 255

mtype = { absent, due, running, waiting, failed };

/* The database. */
byte head;                     /* How many events the log has. */
byte cursor;                   /* How many of them the lane has passed. */
byte locked = NOBODY;          /* Who has the cursor's row. */
mtype row[EVENTS] = absent;    /* The pending table. */
byte attempts[EVENTS];
byte token[EVENTS] = NOBODY;   /* Whose attempt is running. */
bit applied[EVENTS];           /* The listener's own table. */

/* Each change draws a stamp that was never used, so one bit says all: whether the worker's is the lane's. */
bit current[2];
bit holds[2]; /* Whether the worker knows of an attempt of its own. */
byte mishaps;

#ifdef NO_STAMP
#define MAY_LOCK (locked == NOBODY)
#else
#define MAY_LOCK (locked == NOBODY && current[me])
#endif

hidden byte i, j, found;

inline draw_stamp() { current[1 - me] = 0 }

/* Leaves in found the first pending row of an event's key, from a position on. */
inline first_of_key(event, from) {
    found = NOTHING;
    for (j : from .. EVENTS - 1) {
        if :: found == NOTHING && row[j] != absent && KEY(j) == KEY(event) -> found = j :: else fi
    }
}

/* waybill_park */
inline park(event) {
    assert(row[event] == absent);
    first_of_key(event, 0);
    row[event] = (found == NOTHING -> due : waiting)
}

/* waybill_release */
inline release(event) {
    found = NOTHING;
    if :: row[event] != waiting -> first_of_key(event, event + 1) :: else fi;
    row[event] = absent; attempts[event] = 0; token[event] = NOBODY;
#ifndef NO_RELEASE
    if :: found != NOTHING -> row[found] = due :: else fi
#endif
}

/* waybill_advance or waybill_amend, for a step that leaves its event pending. */
inline settle_parked() {
    if :: from_log -> park(e); cursor = e + 1 :: else fi;
    draw_stamp()
}

/* The promise: each event once, and none before an earlier one of its key. */
inline apply(event) {
    assert(!applied[event]);
    for (i : 0 .. EVENTS - 1) { assert(i >= event || KEY(i) != KEY(event) || applied[i]) }
    applied[event] = 1
}

/* waybill_advance and waybill_begin_attempt. A row that is running counts as due, since its lease may have ended. */
inline count() {
    if
    :: MAY_LOCK ->
        settle_parked();
        if
#ifdef NO_DUE_CHECK
        :: true ->
#else
        :: row[e] == due || row[e] == running ->
#endif
            assert(row[e] != failed);
            row[e] = running; attempts[e]++; token[e] = me; counted = 1
        :: else
        fi
    :: else
    fi
}

/* waybill_end_attempt. It takes no lock on the lane, and leaves the stamp alone. */
inline end_attempt(owner) {
    if
#ifdef NO_TOKEN
    :: true ->
#else
    :: token[e] == owner ->
#endif
        if :: attempts[e] < ATTEMPTS -> row[e] = due :: row[e] = failed /* A failure may be permanent. */ fi;
        token[e] = NOBODY
    :: else
    fi
}

inline mishap() { mishaps < MISHAPS -> mishaps++ }

#define IS_DUE(x) (row[x] == due || row[x] == running)
#define ANY_DUE (IS_DUE(0) || IS_DUE(1) || IS_DUE(2) || IS_DUE(EVENTS - 1))
#define ON_PAGE(x) (page >> (x) & 1)

proctype worker(bit me) {
    byte page, held, tried;    /* Sets of events, as they were when the page was read. */
    byte unfinished = NOBODY;  /* The token on the page's first event, if that has no attempts left. */
    byte e;
    bit from_log, counted, careful = 1;

end_read: /* waybill_read: one snapshot, and no lock. */
    atomic {
        if
        :: cursor < head ->
            from_log = 1;
            for (i : cursor .. head - 1) {
                page = page | 1 << i;
                first_of_key(i, 0);
#ifndef NO_HOLD
                held = held | (found != NOTHING) << i
#endif
            }
        :: ANY_DUE -> /* waybill_due: a due row, and if it is untried the rows that wait behind it. */
            if :: IS_DUE(0) -> e = 0 :: IS_DUE(1) -> e = 1 :: IS_DUE(2) -> e = 2 :: IS_DUE(EVENTS - 1) -> e = EVENTS - 1 fi;
            page = 1 << e;
            tried = (attempts[e] > 0) << e;
            unfinished = (attempts[e] >= ATTEMPTS -> token[e] : NOBODY);
            for (i : e + 1 .. EVENTS - 1) { page = page | (!tried && row[i] != absent && KEY(i) == KEY(e)) << i }
        fi;
        current[me] = 1
    }

step: /* Batches and LaneRun: the page's next event. */
    atomic {
        counted = 0;
        if :: page == 0 -> goto give_way :: else fi;
        e = 0;
        do :: ON_PAGE(e) -> break :: else -> e++ od;
        page = page & ~(1 << e);
        if
        :: held >> e & 1 -> /* waybill_advance */
            if :: MAY_LOCK -> settle_parked(); goto step :: else -> goto give_way fi
        :: !(held >> e & 1) && unfinished != NOBODY ->
            if :: MAY_LOCK -> settle_parked() :: else -> goto give_way fi
        :: else -> goto deliver
        fi
    }
    if
    :: atomic { end_attempt(unfinished); goto give_way }
    :: atomic { mishap(); goto die }
    fi;

deliver:
    atomic {
        if
        :: careful || tried >> e & 1 ->
            if
            :: mishaps < MISHAPS && row[e] == running -> mishaps++ /* The lease ends under a worker that lives. */
            :: row[e] != running || token[e] == me || !holds[token[e]]
            :: row[e] == running && token[e] != me && holds[token[e]] -> goto give_way
            fi;
            count();
            if :: counted -> holds[me] = 1 :: else -> goto give_way fi
        :: else
        fi
    }
    if
    :: atomic { MAY_LOCK -> locked = me } /* waybill_take */
    :: atomic { !MAY_LOCK -> goto refund }
    :: atomic { mishap(); goto die }
    fi;
    if
    :: atomic { /* The commit, which shows what waybill_take and waybill_amend wrote. */
            apply(e);
            if :: from_log -> cursor = e + 1 :: else fi;
            if :: counted || !from_log -> release(e) :: else fi;
            draw_stamp(); locked = NOBODY; holds[me] = 0; careful = 0;
            goto step
        }
    :: atomic { mishap(); locked = NOBODY } /* The listener throws. */
    :: atomic { mishap(); locked = NOBODY; goto refund } /* The server ends the transaction. */
    :: atomic { mishap(); locked = NOBODY; goto die }
    fi;

    /* An attempt that ran uncounted is counted now. */
    atomic {
        if :: !counted -> count() :: else fi;
        if :: counted -> holds[me] = 1 :: else -> goto give_way fi
    }
    if
    :: atomic {
            end_attempt(me);
            holds[me] = 0; careful = 0;
#ifndef NO_HOLD_IN_PAGE
            for (i : e + 1 .. EVENTS - 1) { held = held | (KEY(i) == KEY(e)) << i }
#endif
            goto step
        }
    :: atomic { mishap(); goto die }
    fi;

refund: /* waybill_refund_attempt, for an attempt that is still the event's. */
    atomic {
        if :: counted && token[e] == me -> row[e] = due; attempts[e]--; token[e] = NOBODY :: else fi;
        goto give_way
    }
die:
    careful = 1;
give_way:
    atomic {
        page = 0; held = 0; tried = 0; unfinished = NOBODY; e = 0; from_log = 0; counted = 0;
        current[me] = 0; holds[me] = 0;
        goto end_read
    }
}

proctype sequencer() {
end: do :: atomic { head < EVENTS -> head++ } od
}

/* A retry by hand waits for the lane, and draws a new stamp. */
proctype operator(byte e) {
end: do
    :: atomic {
            row[e] == failed && locked == NOBODY && mishaps < MISHAPS ->
            mishaps++; row[e] = due; attempts[e] = 0; current[0] = 0; current[1] = 0
        }
    od
}

init {
    atomic {
        run worker(0); run worker(1); run sequencer();
        run operator(0); run operator(1); run operator(2); run operator(EVENTS - 1)
    }
    /* Nothing is lost: once nobody can move, each event is applied, or FAILED, or waits behind a FAILED one. */
    timeout;
    atomic {
        for (i : 0 .. EVENTS - 1) {
            first_of_key(i, 0);
            assert(applied[i] && row[i] == absent || !applied[i] && row[i] != absent && row[found] == failed)
        }
    }
}
