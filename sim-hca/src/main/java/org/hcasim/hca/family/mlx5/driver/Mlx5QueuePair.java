package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.driver.BaseQueuePair;
import org.hcasim.hca.family.mlx5.device.Mlx5ReceiveReader;
import org.hcasim.hca.family.mlx5.device.SendFormat;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.Mlx5Cqe;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * A QP. Its one buffer holds the receive ring and then the send ring, and both share a doorbell
 * record.
 */
final class Mlx5QueuePair extends BaseQueuePair {
  private final Mlx5Context driver;
  private final SendSizing sendSizing;
  private final ReceiveSizing receiveSizing;
  private final Mlx5CompletionQueue sendCq;
  private final Mlx5CompletionQueue receiveCq;
  private final int userIndex;
  private final long bufferAddress;
  private final long recordAddress;
  private final @Nullable Mlx5SendQueue sends;
  private final @Nullable Mlx5ReceiveQueue receives;
  private final @Nullable Mlx5SharedReceiveQueue srq;

  Mlx5QueuePair(
      Mlx5Context driver, QpInit init, SendSizing sendSizing, ReceiveSizing receiveSizing) {
    super(driver.platform, driver.platform.firmware().newQpNumber(), init.type);
    this.driver = driver;
    this.sendSizing = sendSizing;
    this.receiveSizing = receiveSizing;
    this.sendCq = (Mlx5CompletionQueue) init.sendCq;
    this.receiveCq = (Mlx5CompletionQueue) init.receiveCq;
    this.srq = (Mlx5SharedReceiveQueue) init.srq;
    this.userIndex = driver.owners.size();
    this.bufferAddress =
        driver.allocateRing(receiveSizing.ringBytes() + (long) sendSizing.ringBytes());
    this.recordAddress = platform.memory().allocateLine();

    ReceiveQueueReader receiveReader = null;
    if (receiveSizing.entries() == 0) {
      receives = null;
    } else {
      RingBuffer ring = new RingBuffer(platform.memory(), bufferAddress, receiveSizing.ringBytes());
      receives = new Mlx5ReceiveQueue(driver, ring, receiveSizing, number(), recordAddress);
      receiveReader =
          new Mlx5ReceiveReader(
              ring, receiveSizing.strideBytes(), receiveSizing.headerBytes(), recordAddress);
    }
    SendQueueReader sendReader = null;
    if (sendSizing.ringBytes() == 0) {
      sends = null;
    } else {
      RingBuffer ring =
          new RingBuffer(
              platform.memory(), bufferAddress + receiveSizing.ringBytes(), sendSizing.ringBytes());
      SendFormat format =
          new SendFormat(
              number(),
              init.type,
              platform.firmware().layer() == Layer.ROCE,
              init.maxTsoHeaderBytes > 0,
              driver.options.wqeSignature());
      sends = new Mlx5SendQueue(driver, init, ring, format, sendSizing, recordAddress);
      sendReader = driver.readers.sendQueue(ring, format);
    }
    driver.owners.add(new Mlx5Context.Owner(sends, srq != null ? srq : receives));

    int scatterBytes =
        driver.options.scatterToCqe() && !driver.kernel
            ? Mlx5Cqe.scatterLimitBytes(driver.options.cqeBytes())
            : 0;
    platform
        .firmware()
        .createQp(
            new QpContext(
                number(),
                init.type,
                init.portIndex,
                userIndex,
                sendCq.number(),
                receiveCq.number(),
                sendReader,
                receiveReader,
                init.srq == null ? Completion.NO_SRQ : init.srq.number(),
                /* signalAll= */ false,
                init.type == QpType.RC || init.type == QpType.UC ? scatterBytes : 0,
                init.type == QpType.RC && init.signalAll ? scatterBytes : 0));
  }

  RingPlacement sendPlacement() {
    int blocks = sendSizing.ringBytes() / Control.BLOCK_BYTES;
    return new RingPlacement(
        bufferAddress,
        ringBytes(),
        receiveSizing.ringBytes(),
        blocks,
        blocks == 0 ? 0 : Control.BLOCK_BYTES,
        sendSizing.reservedBytes(),
        recordAddress + Mlx5Doorbell.SEND_COUNT);
  }

  RingPlacement receivePlacement() {
    int stride = receiveSizing.strideBytes();
    return new RingPlacement(
        bufferAddress,
        ringBytes(),
        0,
        receiveSizing.entries(),
        stride,
        stride,
        recordAddress + Mlx5Doorbell.RECEIVE_COUNT);
  }

  @Override
  public QpCaps granted() {
    return new QpCaps(
        sendSizing.maxWr(),
        receiveSizing.entries(),
        sendSizing.maxSge(),
        receiveSizing.maxSge(),
        sendSizing.maxInlineBytes());
  }

  @Override
  public long ringBytes() {
    return receiveSizing.ringBytes() + (long) sendSizing.ringBytes();
  }

  @Override
  public int sendRoom() {
    return sends == null ? 0 : sends.room();
  }

  @Override
  protected int writeSends(SendRequest[] requests, int count) {
    int posted = sends == null ? 0 : sends.post(requests, count);
    if (posted < count) {
      refuse(sends == null ? Errno.ENOMEM : sends.refusal());
    }
    return posted;
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int posted = receives == null ? 0 : receives.post(requests, count);
    if (posted < count) {
      refuse(receives == null ? Errno.EINVAL : receives.refusal());
    }
    return posted;
  }

  @Override
  protected void moved(QpState from, QpState to, QpAttributes attributes) {
    if (to == QpState.RESET) {
      reset();
    } else if (to == QpState.INIT && receives != null) {
      receives.open();
    } else if (to == QpState.RTS && sends != null) {
      sends.open();
    }
  }

  @Override
  protected void discardLateCqe(int cqn) {
    (cqn == sendCq.number() ? sendCq : receiveCq).clean(userIndex, srq);
  }

  private void reset() {
    sendCq.clean(userIndex, srq);
    receiveCq.clean(userIndex, srq);
    if (sends != null) {
      sends.reset();
    }
    if (receives != null) {
      receives.reset();
    }
  }

  @Override
  public void destroy() {
    super.destroy();
    driver.owners.set(userIndex, Mlx5Context.Owner.NONE);
    if (sends != null) {
      sends.destroy();
    }
  }

  @Override
  protected void freeMemory() {
    platform.memory().freeQueue(bufferAddress, ringBytes());
    platform.memory().freeLine(recordAddress);
  }
}
