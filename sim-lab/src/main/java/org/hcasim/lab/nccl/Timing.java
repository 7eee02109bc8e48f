package org.hcasim.lab.nccl;

import java.util.Set;
import org.hcasim.core.param.Names;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.jspecify.annotations.Nullable;

/**
 * The time of one size.
 *
 * @param chunking how NCCL runs it
 * @param shortcuts empty if every packet of every iteration was simulated
 * @param verdict of the longest operation that was simulated for it; null if that used no QP
 */
public record Timing(
    long bytes,
    double timeUs,
    Chunking chunking,
    Set<Shortcut> shortcuts,
    @Nullable Verdict verdict) {
  /** A part of a run that was not simulated. */
  public enum Shortcut {
    ITERATIONS("the later iterations repeat the first ones"),
    CHUNKS("the time of further chunks is extrapolated from two shorter operations"),
    RAILS("one rail stands for all"),
    NODES("two nodes pass on the chunks of the whole ring");

    final String meaning;

    Shortcut(String meaning) {
      this.meaning = meaning;
    }
  }

  /** In GB/s, as nccl-tests prints it. */
  double algbwGbs() {
    return bytes / timeUs / 1e3;
  }

  double busbwGbs() {
    return algbwGbs() * chunking.job().spec().op().busFactor(chunking.job().ranks());
  }

  String algorithm() {
    return chunking.algorithm() == null ? "direct" : Names.of(chunking.algorithm());
  }

  /** Such as {@code ring, simple}. */
  String algorithmAndProtocol() {
    return algorithm() + ", " + Names.of(chunking.protocol());
  }
}
