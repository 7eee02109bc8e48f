package org.hcasim.hca.family.bnxtre.device;

import java.util.Arrays;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.host.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Passes each doorbell to its queue, and collects a pushed WQE between its start and end doorbells.
 */
public final class BnxtDoorbells implements DoorbellDecoder {
  /** One buffer of a write-combining page. */
  private static final class Push {
    private final byte[] bytes = new byte[BnxtDoorbell.PUSH_BUFFER_BYTES];
    private int lengthBytes;
    private int startIndex;
  }

  /** A page that a push doorbell has named as write-combining. */
  private static final class PushPage {
    private final Push[] buffers = new Push[BnxtDoorbell.PUSH_BUFFERS];

    PushPage() {
      Arrays.setAll(buffers, i -> new Push());
    }
  }

  private final DoorbellTarget target;
  private final AddressTable addresses;
  private @Nullable PushPage[] pushPages = new PushPage[0];

  public BnxtDoorbells(DoorbellTarget target) {
    this.target = target;
    this.addresses = target::address;
  }

  @Override
  public void decode(int page, int offset, byte[] bytes, int lengthBytes) {
    PushPage pushPage = page < pushPages.length ? pushPages[page] : null;
    if (pushPage != null) {
      Push push = pushPage.buffers[offset / BnxtDoorbell.PUSH_BUFFER_BYTES];
      if (offset % BnxtDoorbell.PUSH_BUFFER_BYTES == push.lengthBytes
          && lengthBytes <= push.bytes.length - push.lengthBytes) {
        System.arraycopy(bytes, 0, push.bytes, push.lengthBytes, lengthBytes);
        push.lengthBytes += lengthBytes;
      }
    } else if (lengthBytes == Long.BYTES && BnxtDoorbell.isValid(Bytes.getLongLe(bytes, 0))) {
      ring(Bytes.getLongLe(bytes, 0), offset);
    }
  }

  private void ring(long doorbell, int offset) {
    int number = BnxtDoorbell.number(doorbell);
    switch (BnxtDoorbell.type(doorbell)) {
      case BnxtDoorbell.SQ -> {
        if (target.sendQueue(number) instanceof BnxtSendReader reader) {
          reader.rung(doorbell, addresses);
          target.sendRung(number);
        }
      }
      case BnxtDoorbell.RQ -> {
        if (target.receiveQueue(number) instanceof BnxtReceiveReader reader) {
          reader.rung(doorbell);
          target.receiveRung(number);
        }
      }
      case BnxtDoorbell.SRQ -> {
        if (target.sharedReceiveQueue(number) instanceof BnxtReceiveReader reader) {
          reader.rung(doorbell);
          target.sharedReceiveRung(number);
        }
      }
      case BnxtDoorbell.ARM_SRQ -> {
        if (target.sharedReceiveQueue(number) != null) {
          target.srqLimitRung(number, BnxtDoorbell.index(doorbell));
        }
      }
      case BnxtDoorbell.CQ_CONSUMED, BnxtDoorbell.ARM_SOLICITED, BnxtDoorbell.ARM_ALL ->
          ringCq(doorbell);
      case BnxtDoorbell.PUSH_START, BnxtDoorbell.PUSH_END -> ringPush(doorbell, offset);
      default -> {} // Ignores the null doorbell, and those of the kernel's notification queues.
    }
  }

  private void ringCq(long doorbell) {
    int cqn = BnxtDoorbell.number(doorbell);
    if (target.completionQueue(cqn) instanceof BnxtCompletionWriter writer) {
      writer.rung(doorbell);
      switch (BnxtDoorbell.type(doorbell)) {
        case BnxtDoorbell.ARM_ALL -> target.armRung(cqn, false, 1, writer.unconsumed());
        case BnxtDoorbell.ARM_SOLICITED -> target.armRung(cqn, true, 1, writer.unconsumed());
        default -> target.consumerRung(cqn);
      }
    }
  }

  private void ringPush(long doorbell, int offset) {
    int qpn = BnxtDoorbell.number(doorbell);
    int buffer = BnxtDoorbell.pushBuffer(offset);
    if (buffer < 0
        || buffer >= BnxtDoorbell.PUSH_BUFFERS
        || !(target.sendQueue(qpn) instanceof BnxtSendReader reader)) {
      return;
    }
    Push push = pushPage(BnxtDoorbell.pushPage(doorbell)).buffers[buffer];
    if (BnxtDoorbell.type(doorbell) == BnxtDoorbell.PUSH_START) {
      push.startIndex = BnxtDoorbell.index(doorbell);
    } else {
      reader.pushed(doorbell, push.startIndex, push.bytes, push.lengthBytes, addresses);
      target.sendRung(qpn);
    }
    push.lengthBytes = 0;
  }

  private PushPage pushPage(int number) {
    if (number >= pushPages.length) {
      pushPages = Arrays.copyOf(pushPages, number + 1);
    }
    PushPage page = pushPages[number];
    if (page == null) {
      page = new PushPage();
      pushPages[number] = page;
    }
    return page;
  }
}
