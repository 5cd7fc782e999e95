/**
 * Delivery to customers' endpoints. A relay's lanes write a <em>delivery</em> for each event and endpoint, in the
 * transaction that moves their cursor. A dispatcher then gives the endpoints <em>turns</em>, many in one transaction. A turn
 * records the endpoint's calls that have ended, and chooses its next ones.
 *
 * <p>Each endpoint has a queue row. Its lock orders all who change the endpoint's pending deliveries, but for lanes that add
 * some: they lock it last, and make it due. A dispatcher never waits for that lock, so nobody's commit holds up other
 * endpoints. While a node has calls under way, the row holds a lease that outlasts them, and no other node calls.
 *
 * <p>A delivery is added as due. A turn that finds an earlier one of its key pending makes it wait, and the turn that ends a
 * delivery makes the next of its key due. So a key's next call begins only once the last one is on record.
 */
@NullMarked
package dev.waybill.internal.deliver.endpoints;

import org.jspecify.annotations.NullMarked;
