package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.family.mthca.layout.QpContextBytes;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;

/** A QP's buffer and context, which are the same for all three drivers. */
public abstract class InfiniHostQp extends BaseQueuePair {
  protected final QpSizing sizing;
  protected final RingMemory buffer;
  protected final QpContextBytes context;
  private final int portIndex;

  protected InfiniHostQp(MthcaContext adapter, QpInit init, QpSizing sizing) {
    super(adapter.platform(), adapter.platform().firmware().newQpNumber(), init.type);
    this.sizing = sizing;
    this.portIndex = init.portIndex;
    buffer = adapter.allocateBuffer(sizing.lengthBytes());
    int bufferKey = adapter.commands().registerBuffer(buffer);
    context =
        new QpContextBytes(
            Service.of(init.type), number(), adapter.doorbellPage().number(), bufferKey);
    context.setCompletions(init.sendCq.number(), init.receiveCq.number(), init.signalAll);
    if (init.srq != null) {
      context.attachSrq(init.srq.number());
    }
  }

  /** Called after the QP's state and its context have been updated. */
  protected abstract void entered(QpState from, QpState to);

  @Override
  protected final void moved(QpState from, QpState to, QpAttributes attributes) {
    context.move(from, to, attributes, platform.firmware().mtuBytes(portIndex));
    entered(from, to);
  }

  @Override
  public final QpCaps granted() {
    return sizing.granted();
  }

  @Override
  public final long ringBytes() {
    return buffer.lengthBytes();
  }

  public final QpSizing sizing() {
    return sizing;
  }

  public final RingMemory buffer() {
    return buffer;
  }

  /** The context as it stands after the latest change of state. */
  public final byte[] contextBytes() {
    return context.toBytes();
  }

  @Override
  protected void freeMemory() {
    buffer.free(platform.memory());
  }
}
