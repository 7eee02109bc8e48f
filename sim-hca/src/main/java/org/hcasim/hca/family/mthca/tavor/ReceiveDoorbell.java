package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.ReceiveAnnouncer;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;

/** Announces receives by doorbells, each of which names its first WQE and gives a count. */
final class ReceiveDoorbell implements ReceiveAnnouncer {
  private final MthcaContext adapter;
  private final int number;
  private int pending;
  private int firstOffset;
  private int firstSize;

  ReceiveDoorbell(MthcaContext adapter, int number) {
    this.adapter = adapter;
    this.number = number;
  }

  @Override
  public void add(int offset, int size) {
    if (pending++ == 0) {
      firstOffset = offset;
      firstSize = size;
    }
    if (pending == MthcaDoorbell.TAVOR_MAX_RECEIVES) {
      ring();
    }
  }

  @Override
  public void finish(int totalPosted) {
    if (pending > 0) {
      ring();
    }
  }

  private void ring() {
    adapter.ring(
        MthcaDoorbell.RECEIVE_REGISTER,
        MthcaDoorbell.tavorReceive(firstOffset, firstSize, number, pending));
    pending = 0;
  }
}
