package org.hcasim.hca.family.mthca.device;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.host.HostMemory;

/** An Arbel CQ. It pays to read the consumer's record only when its own copy leaves no room. */
final class ArbelCqWriter extends CqWriter {
  private final HostMemory memory;
  private final long recordAddress;
  private int lastReadIndex;

  ArbelCqWriter(RingMemory buffer, int entries, HostMemory memory, long recordAddress) {
    super(buffer, entries);
    this.memory = memory;
    this.recordAddress = recordAddress;
  }

  @Override
  int consumerIndex() {
    return memory.readInt(recordAddress);
  }

  @Override
  public long encode(Completion completion, byte[] entry, RingCost cost) {
    if (isFullAt(lastReadIndex)) {
      cost.dependentRead(RecordType.BYTES);
      lastReadIndex = consumerIndex();
    }
    return super.encode(completion, entry, cost);
  }
}
