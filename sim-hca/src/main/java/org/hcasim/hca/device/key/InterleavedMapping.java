package org.hcasim.hca.device.key;

import org.hcasim.hca.verbs.Protection;

/** Shows data and its protection information, which lie apart, block by block as one stream. */
final class InterleavedMapping extends PiecewiseMapping {
  private final Piece data;
  private final Piece protection;
  private final int blockBytes;

  InterleavedMapping(Piece data, Piece protection, int blockBytes) {
    this.data = data;
    this.protection = protection;
    this.blockBytes = blockBytes;
  }

  @Override
  Piece locate(long offset) {
    long block = offset / (blockBytes + Protection.BYTES);
    long within = offset % (blockBytes + Protection.BYTES);
    Piece source = within < blockBytes ? data : protection;
    long size = within < blockBytes ? blockBytes : Protection.BYTES;
    return new Piece(source.mapping(), source.offset() + block * size, size)
        .after(within < blockBytes ? within : within - blockBytes);
  }
}
