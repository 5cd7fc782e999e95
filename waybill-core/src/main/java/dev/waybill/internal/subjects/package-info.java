/**
 * Subjects' own keys.
 *
 * <p>A caller that holds a connection to the key store's database reads and makes keys on it, since waiting for a second
 * connection could exhaust the pool. So a new key commits with the envelopes that name it. What such a caller sees may
 * never commit, and is not cached: the {@link dev.waybill.internal.subjects.KeyCache} takes in only what was read in a
 * transaction of Waybill's own.
 *
 * <p>No key is used for longer than {@link dev.waybill.internal.subjects.KeyCache#LIFETIME} after the store had it. An
 * erasure closes a key, waits that long so that nothing more is sealed with it, destroys it, and waits again.
 */
@NullMarked
package dev.waybill.internal.subjects;

import org.jspecify.annotations.NullMarked;
