package org.hcasim.hca.inspect;

import java.util.HexFormat;

/** One store to a page of the adapter; {@code hex} is its bytes in address order. */
public record MmioStore(int page, int offset, String hex) {
  public byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }
}
