package org.hcasim.hca.device.format;

/** A port's LID is its address in the fabric plus 1, since LID 0 is reserved. */
public final class Lid {
  private Lid() {}

  public static int of(int portAddress) {
    return portAddress + 1;
  }

  public static int portAddress(int lid) {
    return lid - 1;
  }
}
