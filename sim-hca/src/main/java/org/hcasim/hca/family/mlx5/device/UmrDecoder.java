package org.hcasim.hca.family.mlx5.device;

import org.hcasim.hca.device.format.SendWqe;

final class UmrDecoder {
  private UmrDecoder() {}

  static boolean decode(byte[] bytes, int size, SendWqe into) {
    return false;
  }

  static boolean decodePsv(byte[] bytes, int size, SendWqe into) {
    return false;
  }
}
