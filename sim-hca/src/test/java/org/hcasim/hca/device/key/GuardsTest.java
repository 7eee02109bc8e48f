package org.hcasim.hca.device.key;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.hcasim.hca.verbs.Protection;
import org.junit.jupiter.api.Test;

class GuardsTest {
  @Test
  void theCrcHasItsCatalogueCheckValue() {
    assertThat(Guards.of(Protection.Guard.CRC, 0, "123456789".getBytes(US_ASCII), 0, 9))
        .isEqualTo(0xd0db);
  }

  @Test
  void theChecksumMatchesTheExampleOfRfc1071() {
    byte[] words = HexFormat.of().parseHex("0001f203f4f5f6f7");

    assertThat(Guards.of(Protection.Guard.IP_CHECKSUM, 0, words, 0, 8)).isEqualTo(~0xddf2 & 0xffff);
  }
}
