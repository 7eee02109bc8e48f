package org.hcasim.fabric.topology;

/**
 * A full-duplex cable.
 *
 * @param id its position in {@link FabricGraph#cables}
 * @param ordinal tells cables between the same two vertices apart: 1 for the first
 * @param bitsPerSecond the data rate when it is healthy
 * @param loss the chance that a packet on it is lost
 */
public record Cable(
    int id, Vertex a, Vertex b, int ordinal, double bitsPerSecond, long delayPs, double loss) {

  String name() {
    return name(a, " <-> ", b);
  }

  /** The name of the direction that starts at one of its ends. */
  public String nameFrom(Vertex end) {
    return name(end, " -> ", end.equals(a) ? b : a);
  }

  boolean endsAt(Vertex vertex) {
    return a.equals(vertex) || b.equals(vertex);
  }

  private String name(Vertex first, String arrow, Vertex second) {
    return first.name() + arrow + second.name() + (ordinal > 1 ? " #" + ordinal : "");
  }
}
