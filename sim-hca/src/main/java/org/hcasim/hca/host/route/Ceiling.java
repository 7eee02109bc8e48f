package org.hcasim.hca.host.route;

import org.hcasim.core.Server;
import org.hcasim.core.Time;
import org.jspecify.annotations.Nullable;

/** A part of the host that carries payload at a fixed rate, in the order in which it was booked. */
sealed class Ceiling extends Server permits WideningCeiling {
  final HostLimit limit;
  private final double psPerByte;

  Ceiling(HostLimit limit, long bitsPerSecond) {
    this.limit = limit;
    this.psPerByte = Time.psPerByte((double) bitsPerSecond);
  }

  static @Nullable Ceiling ofNullable(HostLimit limit, @Nullable Long bitsPerSecond) {
    return bitsPerSecond == null ? null : new Ceiling(limit, bitsPerSecond);
  }

  /** How long a transfer that is booked now takes. It is asked once for each transfer. */
  long carryPs(long nowPs, int bytes) {
    return Time.round(bytes * psPerByte);
  }

  /** How much time has been booked while the link between sockets was narrow. */
  long narrowPs() {
    return 0;
  }
}
