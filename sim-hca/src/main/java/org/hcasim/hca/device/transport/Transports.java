package org.hcasim.hca.device.transport;

import java.util.function.Consumer;
import java.util.function.Function;
import org.hcasim.core.Pool;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.receive.HeldRequest;
import org.hcasim.hca.device.receive.ReceiveTransport;
import org.hcasim.hca.device.send.SendTransport;
import org.hcasim.hca.device.wire.BthService;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Retransmission;

/** The one place that knows which transport each type of QP has. */
public record Transports(RdAtomicEncoding encoding, Pool<QueuedResponse> responses) {
  /** A transport's service on the wire, and how to make its two halves for a QP. */
  public record Transport(
      BthService service,
      Function<SendTransport.Parts, SendTransport> newSender,
      Function<ReceiveTransport.Parts, ReceiveTransport> newReceiver) {}

  public Transport of(QpType type) {
    return switch (type) {
      case RC -> new Transport(BthService.RC, this::rcSender, this::rcReceiver);
      case XRC_SEND -> new Transport(BthService.XRC, this::rcSender, this::rcReceiver);
      case XRC_RECV -> new Transport(BthService.XRC, this::rcSender, this::xrcReceiver);
      case UC -> new Transport(BthService.UC, UcSender::new, UcReceiver::new);
      case UD, SMI, GSI -> new Transport(BthService.UD, UdSender::new, UdReceiver::new);
    };
  }

  public boolean retransmits(QpType type) {
    return type.isReliable();
  }

  /** The sender of a reliable QP that retransmits in this way. */
  public Function<SendTransport.Parts, SendTransport> sender(Retransmission way) {
    return way == Retransmission.SELECTIVE
        ? parts -> new SelectiveSender(parts, encoding)
        : this::rcSender;
  }

  /** Its receiver, which keeps the attributes that the present one has been given. */
  public ReceiveTransport receiver(
      Retransmission way, ReceiveTransport present, Consumer<HeldRequest> resume) {
    RcReceiver inOrder =
        present instanceof SelectiveReceiver each ? each.inOrder : (RcReceiver) present;
    return way == Retransmission.SELECTIVE ? new SelectiveReceiver(inOrder, resume) : inOrder;
  }

  private SendTransport rcSender(SendTransport.Parts parts) {
    return new GoBackNSender(parts, encoding);
  }

  private ReceiveTransport rcReceiver(ReceiveTransport.Parts parts) {
    return new RcReceiver(parts, encoding, responses);
  }

  private ReceiveTransport xrcReceiver(ReceiveTransport.Parts parts) {
    return new XrcReceiver(parts, encoding, responses);
  }
}
