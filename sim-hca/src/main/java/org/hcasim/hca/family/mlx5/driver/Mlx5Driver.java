package org.hcasim.hca.family.mlx5.driver;

import java.util.EnumSet;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.driver.QueueLimits;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SignatureFailure;
import org.jspecify.annotations.Nullable;

/** The mlx5 driver of one process: rdma-core's provider, or a kernel's mlx5_ib. */
public final class Mlx5Driver implements Driver {
  private final Mlx5Context state;

  public Mlx5Driver(Mlx5Options options, DriverKind kind, Platform platform) {
    this.state = new Mlx5Context(options, kind == DriverKind.KERNEL, platform);
  }

  @Override
  public CompletionQueue createCq(int entries) {
    return new Mlx5CompletionQueue(state, Mlx5CompletionQueue.entriesFor(entries, state.options));
  }

  @Override
  public BaseSharedReceiveQueue createSrq(int maxWr, int maxSge, @Nullable CompletionQueue xrcCq) {
    return new Mlx5SharedReceiveQueue(
        state,
        maxWr,
        ReceiveSizing.ofShared(maxWr, maxSge, state.options),
        xrcCq == null ? Firmware.NO_CQ : xrcCq.number());
  }

  @Override
  public BaseQueuePair createQp(QpInit init) {
    QpCaps caps = init.caps;
    if ((caps.maxSendWr()
            | caps.maxSendSge()
            | caps.maxRecvSge()
            | caps.maxInlineData()
            | init.maxTsoHeaderBytes)
        < 0) {
      throw Refusals.invalid("a queue's sizes cannot be negative");
    }
    if (init.type == QpType.SMI || init.type == QpType.GSI) {
      requireKernel("a QP of type " + init.type);
    }
    if (init.signatureOffload) {
      requireKernel("signature offload");
    }
    if (init.maxTsoHeaderBytes > 0) {
      requireKernel("segmentation offload");
      if (init.type != QpType.UD) {
        throw Refusals.invalid("segmentation offload needs qp.type ud");
      }
    }
    return new Mlx5QueuePair(
        state,
        init,
        SendSizing.of(init, state.options, state.kernel),
        ReceiveSizing.ofQueuePair(init, state.options));
  }

  @Override
  public AddressHandle createAddressHandle(AddressAttributes attributes) {
    return new Mlx5AddressHandle(attributes, state.platform.firmware().layer() == Layer.ROCE);
  }

  @Override
  public QueueLimits limits() {
    Mlx5Options options = state.options;
    // As Linux counts: the pointers that fit behind the control segment and a remote address.
    int sendSges = Math.min(options.maxSendWqeBytes(), 512) / Control.SEGMENT_BYTES - 2;
    int receiveSges = options.maxReceiveWqeBytes() / Control.SEGMENT_BYTES;
    return new QueueLimits(
        options.maxQpWr(),
        Math.min(sendSges, receiveSges),
        options.maxCqe(),
        options.maxQpWr() - 1,
        receiveSges - 1,
        state.kernel ? EnumSet.allOf(QpType.class) : EnumSet.range(QpType.RC, QpType.XRC_RECV));
  }

  @Override
  public int allocateKey(KeyKind kind, int maxEntries) {
    if (kind == KeyKind.FAST_REGISTER || kind == KeyKind.SIGNATURE) {
      requireKernel("registration by work request");
      return kind == KeyKind.SIGNATURE
          ? state.kernelKeys.allocateSignature()
          : state.kernelKeys.allocateFastRegister(maxEntries);
    }
    if (state.kernel) {
      throw Refusals.unsupported(
          "the kernel driver does not offer memory windows; set driver to user");
    }
    return state.platform.firmware().keys().allocate(kind);
  }

  @Override
  public @Nullable SignatureFailure checkSignature(int key) {
    return state.kernelKeys.takeFailure(key);
  }

  @Override
  public boolean supports(Opcode opcode) {
    return state.supports(opcode);
  }

  @Override
  public boolean stampsCompletions() {
    return true;
  }

  @Override
  public boolean namesRemoteSrq() {
    return !state.kernel;
  }

  private void requireKernel(String feature) {
    if (!state.kernel) {
      throw Refusals.unsupported(
          "the user driver does not offer " + feature + "; set driver to kernel");
    }
  }
}
