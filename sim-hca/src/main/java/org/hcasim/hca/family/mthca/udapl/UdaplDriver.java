package org.hcasim.hca.family.mthca.udapl;

import java.util.EnumSet;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.family.mthca.driver.InfiniHostCq;
import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaDriver;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.jspecify.annotations.Nullable;

/**
 * Sun's uDAPL provider behind the verbs interfaces. The uDAPL calls that verbs lacks are methods of
 * its queues.
 */
public final class UdaplDriver implements Driver {
  static final String TITLE = "uDAPL";

  private final MthcaContext adapter;
  private final UdaplSettings settings;
  private final UdaplSizing sizing;

  public UdaplDriver(MthcaContext adapter, UdaplSettings settings) {
    this.adapter = adapter;
    this.settings = settings;
    this.sizing = new UdaplSizing(adapter.limits(), settings);
  }

  @Override
  public UdaplCq createCq(int entries) {
    return new UdaplCq(adapter, InfiniHostCq.entriesFor(entries, adapter), settings.peekCostPs());
  }

  @Override
  public UdaplSrq createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq) {
    if (xrcCq != null) {
      throw Refusals.lacks(TITLE, "XRC: use the type rc");
    }
    RingShape shape = sizing.srq(maxWr, maxSge);
    return new UdaplSrq(adapter, shape, sizing.receiveSges(shape.strideBytes()));
  }

  @Override
  public UdaplQp createQp(QpInit init) {
    MthcaDriver.checkFeatures(init, TITLE);
    if (init.type != QpType.RC) {
      throw Refusals.lacks(TITLE, init.type + ": use the type rc, or the user driver");
    }
    MthcaDriver.checkSendOps(init, this, TITLE);
    QpSizing layout = sizing.qp(init.caps, init.srq != null);
    return new UdaplQp(
        adapter, settings, init, layout, sizing.inlineRoomBytes(layout.send().strideBytes()));
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    throw Refusals.lacks(TITLE, "UD, and so no address handles");
  }

  @Override
  public QueueLimits limits() {
    return adapter.queueLimits(EnumSet.of(QpType.RC));
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    if (kind != KeyKind.WINDOW_TYPE_1) {
      throw Refusals.lacks(TITLE, "keys of the kind " + kind + ", only windows of type 1");
    }
    return adapter.platform().firmware().keys().allocate(kind);
  }

  @Override
  public boolean supports(Opcode opcode) {
    return UdaplSender.supports(opcode);
  }
}
