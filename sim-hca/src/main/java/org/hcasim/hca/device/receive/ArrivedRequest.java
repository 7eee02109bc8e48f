package org.hcasim.hca.device.receive;

import org.hcasim.core.Event;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.jspecify.annotations.Nullable;

/**
 * The responder's notes on a request packet, from its arrival until it is answered. It is the event
 * at the end of each stage. The transport decides on arrival, and notes its decision here.
 */
@SuppressWarnings("NullAway.Init") // A pooled object, set up by begin.
public final class ArrivedRequest extends Event {
  /** What the transport is to send when the packet leaves the receive pipeline. */
  public enum Answer {
    NONE,
    /** An ACK or a NAK, as the syndrome says. */
    ACKNOWLEDGEMENT,
    /** Read data, or the result of an atomic. */
    DATA
  }

  /** What the packet is waiting for. */
  enum Stage {
    /** It was held until its turn, which has come. */
    RESUMED,
    PATH_DELAY,
    UNIT_AND_BUS,
    RECEIVE_LATENCY
  }

  public RdmaPacket packet;
  public Answer answer;

  /** Whether the request has been taken before. */
  public boolean duplicate;

  /**
   * Whether the transport has held it since it came, and its turn has now come. Its packet is then
   * the transport's copy.
   */
  public boolean resumed;

  // Of the answer.
  public int psn;
  public int aeth;

  /** What the rkey of a read or atomic meant when it was checked. */
  public @Nullable KeyView key;

  /** Whether the packet ends a message that has taken a receive WQE. */
  public boolean completesReceive;

  Stage stage;
  int connection;
  long answerPs;
  boolean holdsBuffer;
  private Responder responder;

  void begin(Responder owner, RdmaPacket request, int ownerConnection) {
    responder = owner;
    packet = request;
    connection = ownerConnection;
    answer = Answer.NONE;
    psn = request.psn;
    key = null;
    duplicate = false;
    resumed = false;
    completesReceive = false;
    holdsBuffer = true;
  }

  @Override
  protected void fire() {
    responder.endStage(this);
  }
}
