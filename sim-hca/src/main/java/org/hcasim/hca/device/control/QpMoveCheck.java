package org.hcasim.hca.device.control;

import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpMask;
import org.hcasim.hca.verbs.RefusedException;

/** Refuses an {@code ibv_modify_qp} whose states or attributes the adapter does not allow. */
public final class QpMoveCheck {
  private static final int MAX_QPN = 0xff_ffff;

  private QpMoveCheck() {}

  public static void check(QpMove move, AdapterSpec spec, RdAtomicEncoding encoding) {
    move.checkStates();
    QpAttributes attributes = move.attributes();
    if (move.has(QpMask.PKEY_INDEX)) {
      checkRange("pkey_index", attributes.pkeyIndex, 0, 0);
    }
    if (move.setsPeer()) {
      checkPathMtu(attributes.pathMtuBytes);
      checkRange("dest_qp_num", attributes.destinationQpn, 0, MAX_QPN);
    }
    if (move.setsAddress()) {
      checkRange("sl", attributes.serviceLevel, 0, 15);
      StaticRate.check(attributes.staticRate);
    }
    if (move.setsMaxDestRdAtomic()) {
      checkRange("max_dest_rd_atomic", attributes.maxDestRdAtomic, 0, spec.maxDestRdAtomic());
    }
    if (move.setsMinRnrTimer()) {
      checkRange("min_rnr_timer", attributes.minRnrTimer, 0, 31);
    }
    if (move.setsRequesterLimits()) {
      boolean lowered = encoding == RdAtomicEncoding.COUNT;
      checkRange("max_rd_atomic", attributes.maxRdAtomic, 0, lowered ? 255 : spec.maxRdAtomic());
      checkRange("timeout", attributes.timeout, 0, 31);
      checkRange("retry_cnt", attributes.retryCount, 0, 7);
      checkRange("rnr_retry", attributes.rnrRetry, 0, 7);
    }
  }

  public static void checkRange(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new RefusedException(
          Errno.EINVAL, name + " is " + value + "; this adapter allows " + least + " to " + most);
    }
  }

  private static void checkPathMtu(int mtuBytes) {
    if (mtuBytes != 0 && (mtuBytes < 256 || mtuBytes > 4096 || Integer.bitCount(mtuBytes) != 1)) {
      throw new RefusedException(
          Errno.EINVAL, "path_mtu is " + mtuBytes + "; it must be 256, 512, 1024, 2048 or 4096");
    }
  }
}
