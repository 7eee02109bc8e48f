package org.hcasim.fabric;

import static java.util.Objects.requireNonNullElse;

/** A full-duplex cable: what its two {@link Link}s share, kept off their hot path. */
final class Cable {
  final Network network;
  final double bitsPerSecond;
  final long delayPs;
  final double loss;
  final Link forward;
  final Link backward;

  /** Tells cables between the same two nodes apart: 1 for the first. */
  int ordinal = 1;

  boolean down;

  /** Whether routes avoid it, which follows {@link #down} after the reroute delay. */
  boolean withdrawn;

  Cable(Network network, Node a, Node b, double bitsPerSecond, long delayPs, double loss) {
    this.network = network;
    this.bitsPerSecond = bitsPerSecond;
    this.delayPs = delayPs;
    this.loss = loss;
    forward = new Link(network, this, a, b, delayPs);
    backward = new Link(network, this, b, a, delayPs);
    setRate(bitsPerSecond);
    review();
  }

  void setRate(double dataBitsPerSecond) {
    double overhead =
        network.layer == Layer.IB ? requireNonNullElse(network.spec.linkOverhead(), 0.0) : 0;
    forward.setRate(dataBitsPerSecond * (1 - overhead));
    backward.setRate(dataBitsPerSecond * (1 - overhead));
  }

  void setDown(boolean isDown) {
    down = isDown;
    review();
    forward.serve();
    backward.serve();
  }

  /** Tells the links whether their packets need more than the usual handling. */
  void review() {
    forward.watched = down || loss > 0 || network.trace != null;
    backward.watched = forward.watched;
  }

  String name(Node first, String arrow, Node second) {
    return first.name + arrow + second.name + (ordinal > 1 ? " #" + ordinal : "");
  }

  String name() {
    return name(forward.from, " <-> ", forward.to);
  }
}
