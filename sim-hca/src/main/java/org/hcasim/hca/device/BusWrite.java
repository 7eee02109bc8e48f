package org.hcasim.hca.device;

import java.util.Comparator;
import org.hcasim.core.Event;
import org.hcasim.core.Pool;

/** A write that is crossing the bus, in either direction. It takes effect when the event fires. */
abstract class BusWrite extends Event {
  private boolean deliveredEarly;

  /** Completes an adapter's writes now, as a set-up command would by waiting for them. */
  static void deliverEarly(Pool<? extends BusWrite> writes, Device device) {
    if (writes.inUse() == 0) {
      return;
    }
    for (BusWrite write :
        writes
            .all()
            .filter(each -> each.isPending() && each.isBoundFor(device))
            .sorted(Comparator.comparingLong(Event::duePs))
            .toList()) {
      if (!write.deliveredEarly) {
        write.deliveredEarly = true;
        write.deliver();
      }
    }
  }

  abstract boolean isBoundFor(Device device);

  abstract void deliver();

  abstract void recycle();

  @Override
  protected final void fire() {
    if (deliveredEarly) {
      deliveredEarly = false;
    } else {
      deliver();
    }
    recycle();
  }
}
