package org.hcasim.hca.device.wire;

import java.util.Arrays;
import org.hcasim.fabric.link.Packet;
import org.hcasim.hca.verbs.Opcode;

/**
 * What a packet carries for reports, beside its headers. It takes no room on the wire, and the
 * timing never depends on it.
 */
public abstract class ObservedPacket extends Packet {
  private static final Trip[] NO_TRIPS = {};

  /** For error messages: on the wire only a message's last packet shows an immediate. */
  public Opcode postedOpcode = Opcode.SEND;

  /** Of a request packet: the number of its work request at the sender. */
  public long request;

  private Trip[] trips = NO_TRIPS;
  private int tripCount;

  /**
   * A message's last packet has one trip, and so has the first packet of its answer. An ACK into
   * which others were merged has theirs too. Other packets have none.
   */
  public final int tripCount() {
    return tripCount;
  }

  public final Trip trip(int index) {
    return trips[index];
  }

  /** One more trip, for the caller to fill in. */
  public final Trip addTrip() {
    if (tripCount == trips.length) {
      growTrips();
    }
    return trips[tripCount++];
  }

  final void clearTrips() {
    tripCount = 0;
  }

  private void growTrips() {
    trips = Arrays.copyOf(trips, Math.max(1, 2 * tripCount));
    for (int i = tripCount; i < trips.length; i++) {
      trips[i] = new Trip();
    }
  }
}
