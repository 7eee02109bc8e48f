package org.hcasim.exec.rdmacm;

import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.rdmacm.CmEvent.EventType;
import org.hcasim.exec.rdmacm.CmMessage.Kind;
import org.hcasim.exec.rdmacm.ConnectionManager.End;

/**
 * One end of a connection, or of a datagram service's lookup, from the request on. Methods that
 * return an int give 0 or a negated errno.
 */
final class Handshake {
  // The reasons of a reject, as InfiniBand numbers them.
  static final int NO_SUCH_SERVICE = 8;
  private static final int TIMED_OUT = 4;
  private static final int BY_CONSUMER = 28;

  // The statuses of a failed lookup.
  private static final int LOOKUP_UNSUPPORTED = 1;
  private static final int LOOKUP_REJECTED = 2;

  private static final long TIME_UNIT_PS = 4_096_000;

  /** Linux sends a message 16 times, and waits 2^20 units for each answer. */
  private static final long ANSWER_PS = 16 * (TIME_UNIT_PS << 20);

  private static final long TIME_WAIT_PS = TIME_UNIT_PS << 18;

  private enum State {
    REQUEST_SENT,
    REQUEST_RECEIVED,
    REPLY_SENT,
    REPLY_RECEIVED,
    ESTABLISHED,
    DISCONNECT_SENT,
    DISCONNECT_RECEIVED,
    CLOSED
  }

  private final CmId id;
  private final End end;
  private State state;

  private Handshake(CmId id, End end, State state) {
    this.id = id;
    this.end = end;
    this.state = state;
    id.manager.ends.put(end, this);
  }

  static Handshake active(CmId id, Offer offer) {
    Handshake handshake = new Handshake(id, new End(id.handle, true), State.REQUEST_SENT);
    handshake.ask(Kind.REQUEST, offer, State.REQUEST_SENT);
    return handshake;
  }

  static Handshake passive(CmId id, int connection) {
    return new Handshake(id, new End(connection, false), State.REQUEST_RECEIVED);
  }

  int accept(Offer offer) {
    if (state != State.REQUEST_RECEIVED) {
      return -Errnos.EINVAL;
    }
    if (id.service.datagram()) {
      tell(Kind.REPLY, 0, offer, State.CLOSED);
    } else {
      ask(Kind.REPLY, offer, State.REPLY_SENT);
    }
    return 0;
  }

  int reject(int reason, Offer offer) {
    if (state != State.REQUEST_RECEIVED && state != State.REPLY_RECEIVED) {
      return -Errnos.EINVAL;
    }
    tell(Kind.REJECT, reason, offer, State.CLOSED);
    return 0;
  }

  /** The active end has connected its QP. */
  int establish() {
    if (state != State.REPLY_RECEIVED) {
      return -Errnos.EINVAL;
    }
    tell(Kind.READY_TO_USE, 0, Offer.NONE, State.ESTABLISHED);
    return 0;
  }

  /** The passive end has seen data before the active end's last message. */
  int notifyEstablished() {
    if (state != State.REPLY_SENT) {
      return state == State.ESTABLISHED ? -Errnos.EISCONN : -Errnos.EINVAL;
    }
    enter(State.ESTABLISHED, EventType.ESTABLISHED, 0, Offer.NONE);
    return 0;
  }

  int disconnect() {
    if (state == State.ESTABLISHED) {
      ask(Kind.DISCONNECT_REQUEST, Offer.NONE, State.DISCONNECT_SENT);
    } else if (state == State.DISCONNECT_RECEIVED) {
      tell(Kind.DISCONNECT_REPLY, 0, Offer.NONE, State.CLOSED);
      startTimeWait();
    }
    return 0;
  }

  /** The identifier is destroyed. The peer learns of it, whatever the state. */
  void abandon() {
    id.manager.ends.remove(end);
    switch (state) {
      case REQUEST_SENT -> tell(Kind.REJECT, TIMED_OUT, Offer.NONE, State.CLOSED);
      case REQUEST_RECEIVED, REPLY_SENT, REPLY_RECEIVED ->
          tell(Kind.REJECT, BY_CONSUMER, Offer.NONE, State.CLOSED);
      case ESTABLISHED -> tell(Kind.DISCONNECT_REQUEST, 0, Offer.NONE, State.CLOSED);
      case DISCONNECT_RECEIVED -> tell(Kind.DISCONNECT_REPLY, 0, Offer.NONE, State.CLOSED);
      case DISCONNECT_SENT, CLOSED -> {}
    }
  }

  void receive(CmMessage message) {
    Kind kind = message.kind();
    if (kind == Kind.REJECT) {
      receiveReject(message);
    } else if (kind == Kind.DISCONNECT_REQUEST) {
      receiveDisconnect();
    } else if (kind == Kind.REPLY && state == State.REQUEST_SENT) {
      if (id.service.datagram()) {
        enter(State.CLOSED, EventType.ESTABLISHED, 0, message.offer());
      } else {
        enter(State.REPLY_RECEIVED, EventType.CONNECT_RESPONSE, 0, message.offer());
      }
    } else if (kind == Kind.READY_TO_USE && state == State.REPLY_SENT) {
      enter(State.ESTABLISHED, EventType.ESTABLISHED, 0, Offer.NONE);
    } else if (kind == Kind.DISCONNECT_REPLY && state == State.DISCONNECT_SENT) {
      finishDisconnect(0);
    }
  }

  private void receiveReject(CmMessage reject) {
    if (state == State.CLOSED || (id.service.datagram() && !end.active())) {
      return;
    }
    boolean unheard = reject.reason() == NO_SUCH_SERVICE;
    if (unheard) {
      id.process.program.notice(
          "was rejected by " + id.peer.text() + ", where nothing listened at that time.");
    }
    if (id.service.datagram()) {
      int status = unheard ? LOOKUP_UNSUPPORTED : LOOKUP_REJECTED;
      enter(State.CLOSED, EventType.UNREACHABLE, status, reject.offer());
    } else {
      enter(State.CLOSED, EventType.REJECTED, reject.reason(), reject.offer());
    }
  }

  private void receiveDisconnect() {
    if (state == State.ESTABLISHED || state == State.REPLY_SENT) {
      enter(State.DISCONNECT_RECEIVED, EventType.DISCONNECTED, 0, Offer.NONE);
    } else if (state == State.DISCONNECT_SENT) {
      // Both ends asked at once, and each request serves as the other's reply.
      finishDisconnect(0);
    } else if (state == State.CLOSED) {
      tell(Kind.DISCONNECT_REPLY, 0, Offer.NONE, State.CLOSED);
    }
  }

  private void finishDisconnect(int status) {
    enter(State.CLOSED, EventType.DISCONNECTED, status, Offer.NONE);
    startTimeWait();
  }

  private void startTimeWait() {
    id.deadline.after(TIME_WAIT_PS, () -> id.report(EventType.TIMEWAIT_EXIT, 0, Offer.NONE));
  }

  private void giveUp() {
    if (state == State.DISCONNECT_SENT) {
      finishDisconnect(-Errnos.ETIMEDOUT);
    } else {
      tell(Kind.REJECT, TIMED_OUT, Offer.NONE, State.CLOSED);
      id.report(EventType.UNREACHABLE, -Errnos.ETIMEDOUT, Offer.NONE);
    }
  }

  private void enter(State next, EventType event, int status, Offer offer) {
    id.deadline.cancel();
    state = next;
    id.report(event, status, offer);
  }

  private void ask(Kind kind, Offer offer, State next) {
    tell(kind, 0, offer, next);
    id.deadline.after(ANSWER_PS, this::giveUp);
  }

  private void tell(Kind kind, int reason, Offer offer, State next) {
    state = next;
    id.manager.network.send(
        new CmMessage(
            kind, id.service, id.own, id.peer, end.connection(), end.active(), reason, offer));
  }
}
