package org.hcasim.hca.family.mthca.driver;

import java.util.EnumSet;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.family.mthca.layout.AddressVector;
import org.hcasim.hca.family.mthca.layout.Limits;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.jspecify.annotations.Nullable;

/** What Tavor and Arbel share of Linux's driver, as the user library or in the kernel. */
public abstract class MthcaDriver implements Driver {
  protected final MthcaContext adapter;
  private final String title;
  private int protectionDomain;

  protected MthcaDriver(MthcaContext adapter) {
    this.adapter = adapter;
    this.title = adapter.limits().generation().title();
    // A process has one doorbell page and one protection domain, so they can share a number.
    this.protectionDomain = adapter.doorbellPage().number();
  }

  protected abstract MthcaCq newCq(int entries);

  protected abstract MthcaSrq newSrq(RingShape shape, int maxSge);

  protected abstract MthcaQp newQp(QpInit init, QpSizing sizing);

  protected final byte[] addressVector(AddressAttributes attributes) {
    return AddressVector.encode(attributes, protectionDomain);
  }

  /** Sets the protection domain number for the address vectors created from now on. */
  public void useProtectionDomain(int number) {
    protectionDomain = number;
  }

  /** Refuses the features that an InfiniHost lacks under every driver. */
  public static void checkFeatures(QpInit init, String who) {
    switch (init.type) {
      case XRC_SEND, XRC_RECV -> throw Refusals.lacks(who, "XRC: use the type rc");
      case SMI, GSI ->
          throw Refusals.lacks(
              "The model of " + who, init.type + " QPs, whose raw headers the kernel builds");
      case RC, UC, UD -> {}
    }
    if (init.maxTsoHeaderBytes > 0) {
      throw Refusals.lacks(who, "segmentation offload (TSO)");
    }
    if (init.signatureOffload) {
      throw Refusals.lacks(who, "signature offload");
    }
  }

  /** Refuses a QP whose {@code sendOps} include an opcode that this driver cannot post. */
  public static void checkSendOps(QpInit init, Driver driver, String who) {
    for (Opcode opcode : Opcode.values()) {
      if (init.sendOps != null && init.sendOps.contains(opcode) && !driver.supports(opcode)) {
        throw Refusals.lacks(who, opcode.name());
      }
    }
  }

  @Override
  public MthcaCq createCq(int entries) {
    return newCq(InfiniHostCq.entriesFor(entries, adapter));
  }

  @Override
  public MthcaSrq createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq) {
    if (xrcCq != null) {
      throw Refusals.lacks(title, "XRC: use the type rc");
    }
    Limits limits = adapter.limits();
    Refusals.checkRange("the SRQ's max_wr", maxWr, 1, limits.maxWr(), title);
    Refusals.checkRange("the SRQ's max_sge", maxSge, 0, limits.maxSrqSge(), title);
    RingShape shape =
        new RingShape(
            limits.generation().ringEntries(maxWr + 1), MthcaWqe.receiveStride(maxSge), 0);
    return newSrq(shape, maxSge);
  }

  @Override
  public MthcaQp createQp(QpInit init) {
    checkFeatures(init, title);
    checkSendOps(init, this, "Linux's driver for " + title);
    QpSizing sizing =
        QpSizing.of(Service.of(init.type), init.caps, adapter.limits(), adapter.kernel());
    return newQp(init, sizing);
  }

  @Override
  public QueueLimits limits() {
    return adapter.queueLimits(EnumSet.of(QpType.RC, QpType.UC, QpType.UD));
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    throw Refusals.lacks(
        "Linux's driver for " + title,
        "memory windows, fast registration or signatures; on Tavor, the udapl driver binds windows");
  }

  @Override
  public boolean supports(Opcode opcode) {
    return SendEncoder.supports(opcode);
  }
}
