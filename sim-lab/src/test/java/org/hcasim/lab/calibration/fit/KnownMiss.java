package org.hcasim.lab.calibration.fit;

import java.util.List;

/**
 * Differences within a pair whose direction the model does not give.
 *
 * @param runs a pattern for {@link PairDifference#runs}
 */
record KnownMiss(String runs, int leastBytes, int mostBytes, Reason reason) {
  private static final int KIB = 1 << 10;
  private static final int ANY = Integer.MAX_VALUE;

  /** docs/accuracy.md gives the evidence for each. */
  enum Reason {
    /** Machines disagree on the sign, so only a calibration can give it. */
    PLATFORM,
    SAME_SETUP,
    /** The posting thread is the limit, and the lines do not say why it differs. */
    POSTING_RATE,
    /** One run falls below its own rate at smaller and larger sizes. */
    DIP,
    /** Host memory behaves as the far socket's would, and the line does not say where it lay. */
    UNSTATED_SOCKET,
    /** The limit is 16 reads in a round trip, and the machine has no latency run. */
    UNMEASURED_LATENCY,
    /** On one QP each read takes some time on top of its transfer, which the model overlaps. */
    READ_GAP,
    /** Writes out of a far GPU reach half its ceiling only gradually, for a cause not modelled. */
    GRADUAL_CORNER
  }

  static final List<KnownMiss> ALL =
      List.of(
          new KnownMiss("ac922 1/2", 0, ANY, Reason.PLATFORM),
          new KnownMiss("aicr-ab 2/4", 0, ANY, Reason.PLATFORM),
          new KnownMiss("aicr-ro (5/[78]|6/[789])", 0, ANY, Reason.PLATFORM),
          new KnownMiss("station (1/3|2/4)", 0, ANY, Reason.PLATFORM),
          new KnownMiss("moc-oct-ib_write_bw 101/102", 8 * KIB, ANY, Reason.PLATFORM),
          new KnownMiss("moc-oct-ib_read_bw 101/102", 256 * KIB, ANY, Reason.PLATFORM),
          new KnownMiss("moc-oct-ib_read_lat 101/102", 4096 * KIB, ANY, Reason.PLATFORM),
          new KnownMiss("moc-sr4n2 104/105", 2048 * KIB, ANY, Reason.PLATFORM),
          new KnownMiss("moc-bm-(write 104/105|read 104/106)", 2 * KIB, 2 * KIB, Reason.PLATFORM),
          new KnownMiss("aicr-sides 10/11", 0, ANY, Reason.SAME_SETUP),
          new KnownMiss("cloudlab-knobs 4/[568]", 0, ANY, Reason.SAME_SETUP),
          new KnownMiss("cloudlab-bw 1/2", 0, 2 * KIB, Reason.POSTING_RATE),
          new KnownMiss("cloudlab-bw 1/3", 0, 8 * KIB, Reason.POSTING_RATE),
          new KnownMiss("moc-bm-read 104/105", 0, 512, Reason.POSTING_RATE),
          new KnownMiss("moc-bm-write .*", 0, 512, Reason.POSTING_RATE),
          new KnownMiss("moc-oct-ib_write_bw 101/102", 0, 4 * KIB, Reason.POSTING_RATE),
          new KnownMiss("moc-oct-ib_write_bw .*/103", 0, 512, Reason.POSTING_RATE),
          new KnownMiss("moc-oct-ib_read_bw 101/102", 2, 2, Reason.POSTING_RATE),
          new KnownMiss("nccl2409 1/2", 1024 * KIB, 1024 * KIB, Reason.DIP),
          new KnownMiss("cloudlab-bw 1/[23]", 32 * KIB, 32 * KIB, Reason.DIP),
          new KnownMiss("moc-bm-write 106/107", 4 * KIB, 16 * KIB, Reason.DIP),
          new KnownMiss("moc-oct-ib_read_bw 101/10[23]", 8 * KIB, 64 * KIB, Reason.UNSTATED_SOCKET),
          new KnownMiss(
              "moc-oct-ib_read_lat 101/102", 128 * KIB, 256 * KIB, Reason.UNSTATED_SOCKET),
          new KnownMiss("moc-bm-read .*/10[67]", 0, KIB, Reason.UNMEASURED_LATENCY),
          new KnownMiss("moc-bm-read 105/10[67]", 2 * KIB, 2 * KIB, Reason.READ_GAP),
          new KnownMiss("moc-bm-write .*10[57].*", KIB, 2 * KIB, Reason.GRADUAL_CORNER),
          new KnownMiss("moc-oct-ib_write_bw .*/103", KIB, KIB, Reason.GRADUAL_CORNER));

  /** Null if none is known. */
  static Reason reasonFor(PairDifference difference, boolean calibrated) {
    return ALL.stream()
        .filter(miss -> miss.covers(difference))
        .map(KnownMiss::reason)
        .filter(reason -> !calibrated || reason != Reason.PLATFORM)
        .findFirst()
        .orElse(null);
  }

  boolean covers(PairDifference difference) {
    return difference.runs().matches(runs)
        && difference.sizeBytes() >= leastBytes
        && difference.sizeBytes() <= mostBytes;
  }
}
